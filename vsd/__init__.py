"""Index which verbs go with which nouns, search it, and tell verb senses apart. docs/python.md is the guide.

`__init__.pyi` is the one list of what is exported. Editors and type checkers read it, and so does this module, which
imports each name on first use, so that a look-up never waits for spaCy or scikit-learn.
"""

from functools import cache
from importlib import import_module


def __getattr__(name: str) -> object:
    if name == "__all__":
        return __dir__()
    if name not in _modules():
        raise AttributeError(f"module 'vsd' has no attribute {name!r}")
    return getattr(import_module(_modules()[name]), name)


def __dir__() -> list[str]:
    return sorted(_modules())


@cache
def _modules() -> dict[str, str]:
    """The module that defines each exported name."""
    import ast
    from pathlib import Path

    stub = ast.parse(Path(__file__).with_suffix(".pyi").read_bytes())
    imports = [statement for statement in stub.body if isinstance(statement, ast.ImportFrom)]
    return {alias.name: statement.module for statement in imports for alias in statement.names}
