"""Rows with named columns, from CSV, TSV, workbooks, JSON, JSON Lines and Parquet, as people save them."""

from vsd_indexer.readers.tables.files import tables_with_header
from vsd_indexer.readers.tables.rows import Row, column_name

__all__ = ["Row", "column_name", "tables_with_header"]
