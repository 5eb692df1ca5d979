"""Picks the reader for a data set, applies its key, and selects its instances."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from vsd.datasets import ontonotes
from vsd.datasets.instance import Instance
from vsd.datasets.keys import read_key
from vsd.datasets.lemmas import Lemmas, listed_lemmas, plain_lemma
from vsd.datasets.markup import read_xml
from vsd.datasets.rows import instances_of_rows, read_rows
from vsd.datasets.running import read_semcor
from vsd_indexer.readers import ReadOptions, Source, Unreadable, naming_errors, walk
from vsd_indexer.readers.decoding import opened
from vsd_indexer.readers.formats import TABLES, format_of
from vsd_indexer.support.errors import InputError
from vsd_indexer.support.reporting import counted, log

Data = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


@dataclass(frozen=True)
class Dataset:
    """The instances that are used from some data, and the number of others that were passed over."""

    name: str
    instances: list[Instance]
    passed_over: int

    @property
    def fingerprint(self) -> str:
        """A checksum of the instances, wherever they were read from."""
        digest = hashlib.sha256()
        for it in self.instances:
            digest.update(repr((it.lemma, it.text, it.start, it.end, it.senses)).encode())
        return digest.hexdigest()[:16]

    @property
    def text_sample(self) -> str:
        """The texts of about a hundred instances, evenly spread."""
        return "\n".join(instance.text for instance in self.instances[:: len(self.instances) // 100 + 1])

    def only(self, verbs: Lemmas) -> "Dataset":
        """The instances of some verbs, or with None of all."""
        wanted = listed_lemmas(verbs)
        if wanted is None:
            return self
        spellings = {lemma: plain_lemma(lemma) for lemma in {instance.lemma for instance in self.instances}}
        if missing := set(wanted) - set(spellings.values()):
            raise InputError(f"{self.name} has no instance of {', '.join(sorted(missing))}. Leave that out of --verbs.")
        chosen = [instance for instance in self.instances if spellings[instance.lemma] in wanted]
        return Dataset(self.name, chosen, self.passed_over + len(self.instances) - len(chosen))


def load_dataset(
    data: Data, key: str | os.PathLike[str] | None, parser: str, pos: str = "verb", min_instances: int = 1
) -> Dataset:
    """Read sense-tagged data, and keep the instances of one part of speech that have a sense.

    `parser` is loaded only for rows that leave the target's lemma or place to be worked out.
    """
    name = os.fspath(data) if isinstance(data, str | os.PathLike) else "the rows"
    everything = list(read_instances(data, parser))
    if key is not None:
        answers = read_key(key)
        if not any(instance.id in answers for instance in everything):
            raise InputError(f"{os.fspath(key)} matches no instance of {name}. Give --key the key made for that data.")
        everything = [replace(instance, senses=answers.get(instance.id, ())) for instance in everything]

    wanted = [instance for instance in everything if instance.pos == pos]
    tagged = [instance for instance in wanted if instance.senses]
    if not tagged:
        advice = "Give its answers with --key." if wanted else "Check that it is sense-tagged data."
        raise InputError(f"{name} has no {pos} with a sense. {advice}")
    sizes = Counter(instance.lemma for instance in tagged)
    instances = [instance for instance in tagged if sizes[instance.lemma] >= min_instances]
    if not instances:
        raise InputError(f"No {pos} of {name} has {min_instances} instances. Lower --min-instances.")
    for number, why in (
        (len(everything) - len(wanted), f"that are not {pos}s"),
        (len(wanted) - len(tagged), "that have no sense"),
        (len(tagged) - len(instances), f"of {pos}s with fewer than {min_instances}"),
    ):
        if number:
            log.info("Passed over %s %s.", counted(number, "instance"), why)
    return Dataset(Path(name).name, instances, len(everything) - len(instances))


def read_instances(data: Data, parser: str) -> Iterator[Instance]:
    """All the instances of some data, with senses or without."""
    if not isinstance(data, str | os.PathLike):
        return instances_of_rows(data, parser)
    path = os.fspath(data)
    if path == "semcor" and not Path(path).is_file():
        return read_semcor()
    if ontonotes.is_release(Path(path)):
        return ontonotes.read_release(Path(path))
    return _read_files(path, parser)


def _read_files(path: str, parser: str) -> Iterator[Instance]:
    for source in walk([path]):
        if isinstance(source, Unreadable):
            raise InputError(f"{source.place.name}: {source.reason}")
        with naming_errors(path if source.place.was_named else source.place.name):
            yield from _read_file(source, parser)
        for remark in source.remarks:
            log.info("%s: %s", source.place.name, remark)


def _read_file(source: Source, parser: str) -> Iterator[Instance]:
    format = format_of(source, ReadOptions())
    if format in TABLES:
        return read_rows(source, format, parser)
    with opened(source, None) as text:
        opening = text.read(1000).lstrip()
    if opening.startswith("#begin document"):
        return ontonotes.read_columns(source)
    return read_xml(source) if opening.startswith("<") else read_rows(source, "csv", parser)
