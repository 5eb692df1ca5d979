"""The index folder: parsed text, counts, the catalog of files, and commits. docs/formats.md describes its files."""

import warnings

# Whoosh's source has invalid escapes and `is 0`, which Python reports whenever it compiles one of its modules.
for _category in (SyntaxWarning, DeprecationWarning):
    warnings.filterwarnings("ignore", category=_category, module=r".*whoosh")
