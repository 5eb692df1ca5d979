"""What the arguments `data` and `inventory` stand for. The readers are imported only if there is something to read."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from vsd.datasets.instance import Data, Instance, Lemmas, RowParser, listed_lemmas, plain_lemma
from vsd.inventories import NAMED, Inventory
from vsd.inventories.inventory import Dictionary, parts_named
from vsd_indexer.parsing import load_parser
from vsd_indexer.support.errors import InputError, UsageError
from vsd_indexer.support.reporting import counted, log

InventoryName = str | os.PathLike[str] | Iterable[Mapping[str, Any]] | None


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
        """The instances of some lemmas, or with None of all."""
        wanted = listed_lemmas(verbs)
        if wanted is None:
            return self
        plain = cache(plain_lemma)
        names = [{plain(instance.lemma), plain(instance.word)} for instance in self.instances]
        if missing := ", ".join(sorted(set(wanted).difference(*names))):
            raise InputError(f"There is no instance of {missing} in {self.name}. Leave that out of --verbs.")
        chosen = [instance for instance, own in zip(self.instances, names, strict=True) if not own.isdisjoint(wanted)]
        return Dataset(self.name, chosen, self.passed_over + len(self.instances) - len(chosen))


def load_dataset(
    data: Data,
    key: str | os.PathLike[str] | None,
    parser: str | RowParser,
    pos: str | None = "verb",
    min_instances: int = 1,
) -> Dataset:
    """Read sense-tagged data, and keep the instances of one `pos`, or of `all`, that have a sense.

    With None, that is the verbs, unless there are none. `parser` is loaded only for rows that leave the target's
    lemma, place or part of speech to be worked out.
    """
    # The readers load lxml and NumPy.
    from vsd.datasets.formats import read_instances, read_key

    name = os.fspath(data) if isinstance(data, str | os.PathLike) else "the rows"
    everything = list(read_instances(data, load_parser(parser) if isinstance(parser, str) else parser))
    if key is not None:
        answers = read_key(key)
        if not any(instance.id in answers for instance in everything):
            raise InputError(f"{os.fspath(key)} matches no instance of {name}. Give --key the key made for that data.")
        everything = [replace(instance, senses=answers.get(instance.id, ())) for instance in everything]

    pos = pos or ("verb" if any(instance.pos == "verb" for instance in everything) else "all")
    wanted = [instance for instance in everything if instance.pos in parts_named(pos)]
    pos = "word" if pos == "all" else pos
    tagged = [instance for instance in wanted if instance.senses]
    if not tagged:
        advice = "Fill in each row's sense, or give the answers with --key." if wanted else "Is it sense-tagged data?"
        raise InputError(f"{name} has no {pos} with a sense. {advice}")
    sizes = Counter(instance.word for instance in tagged)
    instances = [instance for instance in tagged if sizes[instance.word] >= min_instances]
    if not instances:
        raise InputError(f"No {pos} of {name} has {min_instances} instances. Lower --min-instances.")
    for number, why in (
        (len(everything) - len(wanted), "of other parts of speech" if pos == "word" else f"that are not {pos}s"),
        (len(wanted) - len(tagged), "that have no sense"),
        (len(tagged) - len(instances), f"of {pos}s with fewer than {min_instances}"),
    ):
        if number:
            log.info("Passed over %s %s.", counted(number, "instance"), why)
    return Dataset(Path(name).name, instances, len(everything) - len(instances))


def open_inventory(given: InventoryName | Dictionary) -> Inventory | None:
    """`wordnet` or `propbank`, or a user's dictionary from its file or its rows. None stays None."""
    if given is None or isinstance(given, Dictionary):
        return given
    if isinstance(given, str) and given.lower() in NAMED:
        return NAMED[given.lower()]
    if isinstance(given, str | os.PathLike) and not os.path.lexists(given):
        raise UsageError(
            f"There is no inventory {os.fspath(given)!r}. Give {', '.join(NAMED)}, or a dictionary's file."
        )
    from vsd.datasets.rows import read_dictionary

    return read_dictionary(given)
