"""Settings: the defaults, under config.yaml, under `VSD_*` variables, under flags."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from vsd_indexer.support.errors import UsageError, VsdError

CONFIG_FILE = "config.yaml"


@dataclass(frozen=True)
class IndexerSettings:
    index: str = "index_store"
    parser: str = "en_core_web_sm"
    workers: int = 0
    examples: int = 5
    gpu: bool = False


@dataclass(frozen=True)
class SearchSettings:
    rank: str = "frequency"
    top: int = 50
    relation: str = "object"
    min_count: int | None = None


@dataclass(frozen=True)
class SenseSettings:
    """The `vsd` section of config.yaml, which explains each setting."""

    features: tuple[str, ...] | None = None
    ddn_form: str = "blended"
    ddn_nouns: int = 50_000
    encoder: str = "Xenova/all-MiniLM-L6-v2"
    cost: float = 1.0
    seed: int = 0
    cache_megabytes: int = 1_000
    lesk_context: str = "glosses"
    lesk_relations: tuple[str, ...] = ("hypernyms", "hyponyms", "derivations", "similar")
    lesk_depth: int = 1


@dataclass(frozen=True)
class Settings:
    """Every setting. `given` names those that the user set to something of their own."""

    indexer: IndexerSettings = field(default_factory=IndexerSettings)
    search: SearchSettings = field(default_factory=SearchSettings)
    vsd: SenseSettings = field(default_factory=SenseSettings)
    given: frozenset[str] = frozenset()

    def updated(self, source: str = "The setting", **values: Any) -> "Settings":
        """A copy with some settings changed, each by its own name. None leaves one as it is."""
        settings = self
        for name, value in values.items():
            if name not in _SECTIONS:
                raise UsageError(f"{source} {name!r} is unknown. {_nearest(name, _SECTIONS)}")
            if value is not None:
                section = getattr(settings, _SECTIONS[name])
                changed = replace(section, **{name: _converted(name, value, section, source)})
                settings = replace(settings, given=settings.given | {name}, **{_SECTIONS[name]: changed})
        return settings

    def named(self, name: str) -> Any:
        """A setting's value if the user gave it, else None."""
        return getattr(getattr(self, _SECTIONS[name]), name) if name in self.given else None


_CLASSES = {"indexer": IndexerSettings, "search": SearchSettings, "vsd": SenseSettings}
_SECTIONS = {each.name: section for section, kind in _CLASSES.items() for each in fields(kind)}
_LEAST = {"min_count": 1, "ddn_nouns": 1, "cost": 1e-6}
_CHOICES = {
    "rank": ("frequency", "mi", "lmi", "logdice"),
    "ddn_form": ("blended", "paper"),
    "lesk_context": ("words", "glosses"),
}


def load_settings(config: str | Path | None = None) -> Settings:
    """Read the file named here or by `VSD_CONFIG`, else ./config.yaml if it is ours; then the variables."""
    config = config or os.environ.get("VSD_CONFIG")
    settings = _from_file(Path(config or CONFIG_FILE), bool(config))
    for name in _SECTIONS:
        variable = f"VSD_{name.upper()}"
        settings = settings.updated(f"{variable}: the setting", **{name: os.environ.get(variable) or None})
    return settings


def _from_file(path: Path, is_named: bool) -> Settings:
    if not is_named and not path.is_file():
        return Settings()
    import yaml

    try:
        content = path.read_bytes()
        stored = yaml.safe_load(content)
    except OSError as error:
        raise VsdError(f"Cannot read {path} ({error.strerror}). Check the path.") from None
    except yaml.YAMLError as error:
        if not is_named and not re.search(rb"(?m)^(indexer|search|vsd):", content):
            return Settings()
        raise UsageError(f"{path} is not valid YAML: {' '.join(str(error).split())[:200]}. Mend it.") from None
    if not isinstance(stored, dict) or not stored.keys() & _CLASSES.keys():
        if is_named and stored is not None:
            raise UsageError(f"{path} has none of the sections {', '.join(_CLASSES)}. Put its settings under them.")
        stored = {}
        if not is_named:
            return Settings()
    values: dict[str, Any] = {}
    for section, entries in stored.items():
        if section not in _CLASSES or not isinstance(entries or {}, dict):
            raise UsageError(f"{path}: {section!r} is not a section of settings. Use: {', '.join(_CLASSES)}.")
        for name, value in (entries or {}).items():
            if _SECTIONS.get(name, section) != section:
                raise UsageError(f"{path}: {name!r} is not a setting of {section}. Move it under {_SECTIONS[name]}.")
            values[str(name)] = value
    settings = Settings().updated(f"{path}: the setting", **values)
    given = {name for name in settings.given if settings.named(name) != getattr(_CLASSES[_SECTIONS[name]], name)}
    beside = {
        name: path.parent / Path(settings.named(name) or "").expanduser() for name in given & {"parser", "encoder"}
    }
    paths = {name: str(place) for name, place in beside.items() if place.is_dir()}
    index = path.parent / Path(settings.indexer.index).expanduser()
    return replace(settings.updated(index=index, **paths), given=frozenset(given))


def _converted(name: str, value: Any, section: object, source: str) -> Any:
    kind = str(next(each.type for each in fields(section) if each.name == name))  # type: ignore[arg-type]
    wanted = f"one of: {', '.join(_CHOICES[name])}" if name in _CHOICES else "text"
    with suppress(ValueError, KeyError, TypeError):
        if "tuple" in kind:
            wanted = "a list of names"
            return tuple(filter(None, map(str.strip, value.split(",") if isinstance(value, str) else value)))
        if "bool" in kind:
            wanted = "true or false"
            return {"true": True, "1": True, "false": False, "0": False}[str(value).lower()]
        if "int" in kind or "float" in kind:
            wanted = f"a {'whole ' * ('int' in kind)}number from {_LEAST.get(name, 0)}"
            if _LEAST.get(name, 0) <= (number := (int if "int" in kind else float)(str(value))) < 2**31:
                return number
        elif os.fspath(value) in _CHOICES.get(name, [os.fspath(value)]) and value != "":
            return os.fspath(value)
    raise UsageError(f"{source} {name!r} cannot be {value!r}. It takes {wanted}.")


def _nearest(name: str, names: Iterable[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(name, list(names), 1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(names)}."
