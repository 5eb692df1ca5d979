"""Rebuild `builtin:news` from a folder of text.

    python -m recipes.news_counts TEXT_FOLDER INDEX_FOLDER

The text is indexed into INDEX_FOLDER, resumably, a corpus for each source. Records seen once are then dropped,
except the objects of nouns that are seen often enough to matter. What is dropped stays in the totals.
"""

import json
import lzma
from collections import Counter
from pathlib import Path

from recipes.options import arguments
from vsd_indexer.jobs.adding import add
from vsd_indexer.jobs.request import Request
from vsd_indexer.records.record import OBJECT
from vsd_indexer.store.lists import UNLISTED
from vsd_indexer.store.table import Table
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.reporting import log
from vsd_indexer.support.settings import Settings
from vsd_search.collocations.ranking import all_records
from vsd_search.corpora.builtin import COUNTS_FILE
from vsd_search.corpora.counts import Counts
from vsd_search.corpora.reader import IndexReader

LEAST_NOUN_FOR_SINGLE_OBJECTS = 5
# Sources whose terms keep them out of what ships.
FOR_RESEARCH_ONLY = frozenset({"bbc"})


def pruned(counts: Counts) -> Table:
    """The records that ship, with the sums of the others under the partner `UNLISTED`."""
    listed = {}
    dropped = Counter[tuple[str, str, str]]()
    objects = counts.totals("noun", OBJECT)
    for frequency, verb, relation, noun in all_records(counts):
        if frequency > 1 or (relation == OBJECT and objects[noun] >= LEAST_NOUN_FOR_SINGLE_OBJECTS):
            listed[verb, relation, noun] = frequency
        else:
            dropped[verb, relation, UNLISTED] += 1
            dropped[UNLISTED, relation, noun] += 1
    # A word's remainder matters only in a relation where it still has a record to be scored.
    scored = {(verb, relation, UNLISTED) for verb, relation, _ in listed}
    scored |= {(UNLISTED, relation, noun) for _, relation, noun in listed}
    remainders = Counter[tuple[str, str, str]]()
    for (verb, relation, noun), frequency in dropped.items():
        if (verb, relation, noun) in scored:
            remainders[verb, relation, noun] = frequency
        elif noun == UNLISTED:
            remainders[UNLISTED, relation, UNLISTED] += frequency
    return Table.of(dict(sorted((listed | remainders).items())))


def main(texts: Path, index: Path) -> None:
    for file in sorted(texts.iterdir()):
        source = file.name.split(".")[0].split("-")[0]
        if source not in FOR_RESEARCH_ONLY:
            add(index, [file], Request(corpus=source), Settings())
    counts = IndexReader(index, is_named=True).counts()
    if unfit := FOR_RESEARCH_ONLY.intersection(counts.names):
        raise SystemExit(f"{index} holds {', '.join(unfit)}, which may not ship. Remove that corpus first.")
    about = {"words": counts.words, "parser": counts.corpora[0].state.parsers[0]}
    packed = json.dumps(about).encode() + b"\n" + pruned(counts).pack()
    with new_file(COUNTS_FILE) as output:
        output.write(lzma.compress(packed, preset=9))
    log.info("%s: %.1f MB from %d words", COUNTS_FILE, COUNTS_FILE.stat().st_size / 1e6, counts.words)


if __name__ == "__main__":
    main(**arguments(__doc__, "texts", "index"))
