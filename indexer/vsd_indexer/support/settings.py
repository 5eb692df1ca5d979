"""Settings: the defaults, under config.yaml, under `VSD_*` variables, under flags.

Each setting's type says what it takes, and msgspec converts to it. Names are unique across the sections. The
file's layout is checked, so that no setting in it goes unheeded.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from numbers import Number
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from msgspec import Meta, ValidationError, convert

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

# The descriptions are for the message when a value will not do.
Count = Annotated[int, Meta(ge=0, lt=2**31, description="a whole number from 0")]
Positive = Annotated[int, Meta(ge=1, lt=2**31, description="a whole number from 1")]
Weight = Annotated[float, Meta(ge=1e-6, lt=2**31, description="a number from 1e-06")]
Switch = Annotated[bool, Meta(description="true or false")]
Text = Annotated[str, Meta(min_length=1, description="text")]
Names = Annotated[tuple[str, ...], Meta(description="a list of names")]


@dataclass(frozen=True)
class IndexerSettings:
    """The `indexer` section of config.yaml, which explains each setting."""

    index: Text = "index_store"
    parser: Text = "builtin:en"
    workers: Count = 0
    examples: Count = 5
    gpu: Switch = False
    mirror: Text | None = None


@dataclass(frozen=True)
class SearchSettings:
    """The `search` section of config.yaml."""

    rank: Literal["frequency", "mi", "lmi", "logdice"] = "frequency"
    top: Count = 50
    relation: Text = "object"
    min_count: Positive | None = None


@dataclass(frozen=True)
class SenseSettings:
    """The `vsd` section of config.yaml."""

    features: Names | None = None
    ddn_form: Literal["blended", "paper"] = "blended"
    ddn_nouns: Positive = 50_000
    encoder: Text = "builtin:small"
    cost: Weight = 1.0
    seed: Count = 0
    cache_megabytes: Count = 1_000
    cache_rows: Literal["project", "index"] = "project"
    lesk_context: Literal["words", "glosses"] = "glosses"
    lesk_relations: Names = ("hypernyms", "hyponyms", "derivations", "similar")
    lesk_depth: Count = 1


@dataclass(frozen=True)
class Settings:
    """Every setting. `given` names those that the user set to something of their own."""

    indexer: IndexerSettings = field(default_factory=IndexerSettings)
    search: SearchSettings = field(default_factory=SearchSettings)
    vsd: SenseSettings = field(default_factory=SenseSettings)
    given: frozenset[str] = frozenset()

    def updated(self, source: str = "The setting", /, **values: Any) -> "Settings":
        """A copy with some settings changed, each by its own name. None leaves one as it is."""
        settings = self
        for name, value in values.items():
            if name not in _SECTIONS:
                raise UsageError(f"{source} {name!r} is unknown. {_nearest(name)}")
            if value is not None:
                settings = settings._with(name, _converted(name, value, source))
                settings = replace(settings, given=settings.given | {name})
        return settings

    def named(self, name: str) -> Any:
        """A setting's value if the user gave it, else None."""
        return self._value(name) if name in self.given else None

    def _value(self, name: str) -> Any:
        return getattr(getattr(self, _SECTIONS[name]), name)

    def _with(self, name: str, value: Any) -> "Settings":
        section = replace(getattr(self, _SECTIONS[name]), **{name: value})
        return replace(self, **{_SECTIONS[name]: section})


_CLASSES = {"indexer": IndexerSettings, "search": SearchSettings, "vsd": SenseSettings}
_SECTIONS = {setting.name: section for section, kind in _CLASSES.items() for setting in fields(kind)}
_TYPES: dict[str, Any] = {setting.name: setting.type for kind in _CLASSES.values() for setting in fields(kind)}


def load_settings(config: str | Path | None = None) -> Settings:
    """Read the file named here or by `VSD_CONFIG`, else ./config.yaml if it is ours; then the variables."""
    named = config or os.environ.get("VSD_CONFIG")
    path = Path(named) if named else _find_file()
    settings = _from_file(path) if path else Settings()
    for name in _SECTIONS:
        variable = f"VSD_{name.upper()}"
        settings = settings.updated(f"{variable}: the setting", **{name: os.environ.get(variable) or None})
    return settings


def _from_file(path: Path) -> Settings:
    """A value that equals the default does not count as given, since the whole of our own config.yaml may be copied."""
    defaults = Settings()
    settings = defaults.updated(f"{path}: the setting", **_read_file(path))
    given = frozenset(name for name in settings.given if settings._value(name) != defaults._value(name))
    settings = settings._with("index", str(path.parent / Path(settings.indexer.index).expanduser()))
    for name in given & {"parser", "encoder"}:
        folder = path.parent / Path(settings._value(name)).expanduser()
        if folder.is_dir():
            settings = settings._with(name, str(folder))
    return replace(settings, given=given)


def _converted(name: str, value: Any, source: str) -> Any:
    kind = _TYPES[name]
    # Paths and NumPy's numbers go in as a variable would give them.
    plain = str(value) if isinstance(value, Number | os.PathLike) else value
    if kind in (Names, Names | None) and isinstance(value, str):
        plain = [part.strip() for part in value.split(",") if part.strip()]
    try:
        return convert(plain, kind, strict=False)
    except ValidationError:
        raise UsageError(f"{source} {name!r} cannot be {value!r}. It takes {_described(kind)}.") from None


def _described(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return f"one of: {', '.join(get_args(kind))}"
    if get_origin(kind) is Annotated:
        return get_args(kind)[-1].description
    return _described(get_args(kind)[0])  # Of a type or None.


def _nearest(name: str) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name.lower(), _SECTIONS, 1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(_SECTIONS)}."


def _find_file() -> Path | None:
    """The working folder's config.yaml, if it is meant for us. Other programs use the same name."""
    if _is_ours(CONFIG_FILE):
        return CONFIG_FILE
    for path in MISNAMED_FILES:
        if not CONFIG_FILE.exists() and path.is_file() and re.search(r"(?m)^indexer:|^examples: 0", _ascii(path)):
            raise UsageError(f"{path} holds settings, but only {CONFIG_FILE} is read. Rename it, or give --config.")
    return None


def _read_file(path: Path) -> dict[str, Any]:
    """A file's values, by the name of their setting. One in the wrong place is an error that shows the right one."""
    stored = _load(path)
    for place, name, value in _entries(stored):
        if name in _SECTIONS and place != (_SECTIONS[name],):
            example = f"`{_SECTIONS[name]}:` and, indented below it, `{name}: {value}`"
            raise UsageError(
                f"{path}: {name!r} is in the wrong place. Move it under {_SECTIONS[name]}: write {example}."
            )
    known = ", ".join(_CLASSES)
    if stored is not None and not isinstance(stored, dict):
        raise UsageError(f"{path} has none of the sections {known}. Put its settings under them, as `name: value`.")
    values: dict[str, Any] = {}
    for section, entries in (stored or {}).items():
        if section not in _CLASSES:
            raise UsageError(f"{path}: {section!r} is not a section of settings. Use: {known}.")
        if not isinstance(entries, dict | None):
            raise UsageError(f"{path}: {section!r} holds {entries!r}. Indent each setting below it, as `name: value`.")
        values |= {str(name): value for name, value in (entries or {}).items()}
    return values


def _is_ours(path: Path) -> bool:
    """Names such as `seed` and `workers` are in many programs' files, so they count only if they are most of it."""
    if not path.is_file():
        return False
    if re.search(_OUR_LINE, _ascii(path)):
        return True
    try:
        stored = _load(path)
    except UsageError:
        return False
    if isinstance(stored, dict) and not stored.keys().isdisjoint(_CLASSES):
        return True
    names = [name.lower() for _, name, _ in _entries(stored)]
    return sum(name in _SECTIONS for name in names) > len(names) / 2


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


def _load(path: Path) -> Any:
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

    try:
        return yaml.load(_content(path), StrictLoader)
    except (yaml.YAMLError, ValueError) as error:  # The second is for a date that cannot be.
        raise UsageError(f"{path} is not valid YAML: {' '.join(str(error).split())[:200]}. Mend it.") from None
