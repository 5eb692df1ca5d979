"""Paragraphs in, dependency parses out. Importing this package does not import spaCy; loading a parser does."""

from vsd_indexer.parsing.parse import Parse
from vsd_indexer.parsing.parser import DEFAULT_PARSER, Parser, ParserInfo, describe_parser, load_parser, trusted_parser

__all__ = ["DEFAULT_PARSER", "Parse", "Parser", "ParserInfo", "describe_parser", "load_parser", "trusted_parser"]
