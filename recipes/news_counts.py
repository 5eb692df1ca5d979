"""Rebuild `builtin:news` from a folder of text.

    python -m recipes.news_counts TEXT_FOLDER INDEX_FOLDER

The text is indexed into INDEX_FOLDER, resumably, a corpus for each source. Records seen once are then dropped,
except the objects of nouns that are seen often enough to matter. What is dropped stays in the totals.
"""

import json
import lzma
from collections import Counter
from pathlib import Path

from indexer.adding import Request, add
from indexer.atomic import new_file
from indexer.records import OBJECT
from indexer.reporting import log
from indexer.settings import IndexerSettings
from indexer.store.lists import UNLISTED
from indexer.store.table import Table
from recipes.options import arguments
from search.builtin import COUNTS_FILE
from search.counts import Counts
from search.library import Library
from search.ranking import all_records

LEAST_NOUN_FOR_SINGLE_OBJECTS = 5


def pruned(counts: Counts) -> Table:
    kept, dropped = {}, Counter[tuple[str, str, str]]()
    objects = counts.totals("noun", OBJECT)
    for frequency, verb, relation, noun in all_records(counts):
        if frequency > 1 or (relation == OBJECT and objects[noun] >= LEAST_NOUN_FOR_SINGLE_OBJECTS):
            kept[verb, relation, noun] = frequency
        else:
            dropped[verb, relation, UNLISTED] += 1
            dropped[UNLISTED, relation, noun] += 1
    # A word's remainder matters only in a relation where it still has a record to be scored.
    scored = {key for verb, relation, noun in kept for key in ((verb, relation, UNLISTED), (UNLISTED, relation, noun))}
    remainders = Counter[tuple[str, str, str]]()
    for (verb, relation, noun), frequency in dropped.items():
        if (verb, relation, noun) in scored:
            remainders[verb, relation, noun] = frequency
        elif noun == UNLISTED:
            remainders[UNLISTED, relation, UNLISTED] += frequency
    return Table.of(dict(sorted((kept | remainders).items())))


def main(texts: Path, index: Path) -> None:
    for file in sorted(texts.iterdir()):
        add(index, [file], Request(corpus=file.name.split(".")[0].split("-")[0]), IndexerSettings())
    counts = Library(index, is_named=True).counts()
    about = {"words": counts.words, "parser": counts.corpora[0].state.parsers[0]}
    packed = json.dumps(about).encode() + b"\n" + pruned(counts).pack()
    with new_file(COUNTS_FILE) as output:
        output.write(lzma.compress(packed, preset=9))
    log.info("%s: %.1f MB from %d words", COUNTS_FILE, COUNTS_FILE.stat().st_size / 1e6, counts.words)


if __name__ == "__main__":
    main(**arguments(__doc__, "texts", "index"))
