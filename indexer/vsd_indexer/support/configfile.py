"""Finds config.yaml and checks its layout, so that no setting in it goes unheeded.

Other programs use the same file name, and theirs are left alone. `sections` always maps each setting to its section.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from vsd_indexer.support.errors import UsageError, VsdError

CONFIG_FILE = Path("config.yaml")
# What people call it by mistake, or Notepad does for them.
MISNAMED_FILES = (Path("config.yml"), Path("config.yaml.txt"))

# Lines that make a file ours, even if it is not YAML: one of our sections, a setting that no other program has, or
# the one whose loss would store text against the user's wish.
_OUR_LINE = (
    r"(?m)^(?:search|(?i:indexer|vsd))\s*:"
    r"|^[ \t-]*(?:ddn_form|ddn_nouns|lesk_\w+|(?i:(?:indexer\.)?examples\s*[:=]\s*0)\b)"
)


def find(sections: Mapping[str, str]) -> Path | None:
    """The working folder's config.yaml, if it is meant for us."""
    if _is_ours(CONFIG_FILE, sections):
        return CONFIG_FILE
    for path in MISNAMED_FILES:
        if not CONFIG_FILE.exists() and path.is_file() and re.search(r"(?m)^indexer:|^examples: 0", _ascii(path)):
            raise UsageError(f"{path} holds settings, but only {CONFIG_FILE} is read. Rename it, or give --config.")
    return None


def read(path: Path, sections: Mapping[str, str]) -> dict[str, Any]:
    """A file's values, by the name of their setting. One in the wrong place is an error that shows the right one."""
    stored = _load(_content(path), path)
    for place, name, value in _entries(stored):
        if name in sections and place != (sections[name],):
            example = f"`{sections[name]}:` and, indented below it, `{name}: {value}`"
            raise UsageError(
                f"{path}: {name!r} is in the wrong place. Move it under {sections[name]}: write {example}."
            )
    known = dict.fromkeys(sections.values())
    if stored is not None and not isinstance(stored, dict):
        raise UsageError(
            f"{path} has none of the sections {', '.join(known)}. Put its settings under them, as `name: value`."
        )
    values: dict[str, Any] = {}
    for section, entries in (stored or {}).items():
        if section not in known:
            raise UsageError(f"{path}: {section!r} is not a section of settings. Use: {', '.join(known)}.")
        if not isinstance(entries, dict | None):
            raise UsageError(f"{path}: {section!r} holds {entries!r}. Indent each setting below it, as `name: value`.")
        values |= {str(name): value for name, value in (entries or {}).items()}
    return values


def _is_ours(path: Path, sections: Mapping[str, str]) -> bool:
    """Names such as `seed` and `workers` are in many programs' files, so they count only if they are most of it."""
    if not path.is_file():
        return False
    if re.search(_OUR_LINE, _ascii(path)):
        return True
    try:
        stored = _load(_content(path), path)
    except UsageError:
        return False
    if isinstance(stored, dict) and not stored.keys().isdisjoint(sections.values()):
        return True
    names = [name.lower() for _, name, _ in _entries(stored)]
    return sum(name in sections for name in names) > len(names) / 2


def _entries(stored: Any, place: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str, Any]]:
    """Each (keys above it, name, value), a few levels deep at most, since YAML's aliases can nest without end."""
    if isinstance(stored, dict) and len(place) < 3:
        for key, value in stored.items():
            if isinstance(value, dict):
                yield from _entries(value, (*place, str(key)))
            else:
                yield place, str(key), value


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise VsdError(f"Cannot read {path} ({error.strerror}). Check the path.") from None


def _ascii(path: Path) -> str:
    """A file's ASCII characters, whether it is in UTF-8, UTF-16 or a code page."""
    return _content(path).replace(b"\0", b"").decode("ascii", "ignore")


def _load(content: bytes, path: Path) -> Any:
    import yaml

    try:
        return yaml.load(content, _strict_loader())
    except (yaml.YAMLError, ValueError) as error:  # The second is for a date that cannot be.
        raise UsageError(f"{path} is not valid YAML: {' '.join(str(error).split())[:200]}. Mend it.") from None


@cache
def _strict_loader() -> Any:
    import yaml

    class StrictLoader(yaml.SafeLoader):
        """PyYAML keeps the last of two like keys, and so would drop a whole section without a word."""

        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            seen = set()
            for key, _ in node.value:
                if str(key.value) in seen:
                    raise yaml.YAMLError(f"{key.value!r} comes a second time on line {key.start_mark.line + 1}")
                seen.add(str(key.value))
            return super().construct_mapping(node, deep)

    return StrictLoader
