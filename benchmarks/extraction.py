"""Records from a treebank's raw text against those from its gold parse, for each parser that is named."""

import argparse
import gzip
from collections import Counter
from pathlib import Path

from vsd_indexer.parsing import DEFAULT_PARSER, Parse, load_parser
from vsd_indexer.parsing.conll import read_sentence
from vsd_indexer.records.clauses import clauses_of
from vsd_indexer.text.paragraphs import paragraphs

TREEBANKS = {"en": ("en_ewt-ud-dev", "en_pud-ud-test"), "de": ("de_gsd-ud-test",)}
PARSERS = (DEFAULT_PARSER, "en_core_web_sm", "de_core_news_sm")


def records(parses: list[Parse]) -> Counter:
    return Counter(occurrence.record for clauses in clauses_of(parses) for occurrence in clauses.occurrences())


def f1(first: Counter, second: Counter) -> float:
    return 200 * (first & second).total() / (first.total() + second.total())


def scores(treebank: Path, parser: str) -> tuple[float, float]:
    """F1 for objects, and for all relations."""
    blocks = gzip.decompress(treebank.read_bytes()).decode().split("\n\n")
    sentences = [block for block in blocks if block.strip()]
    raw = "\n\n".join(block.partition("# text = ")[2].partition("\n")[0] for block in sentences)
    gold = records([read_sentence(block, 0) for block in sentences])
    found = records(load_parser(parser).parse(list(paragraphs(raw))))
    objects = [Counter({key: n for key, n in side.items() if key[1] == "object"}) for side in (gold, found)]
    return f1(*objects), f1(gold, found)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("parsers", nargs="*", default=PARSERS)
    given = options.parse_args()
    for parser in given.parsers:
        for treebank in TREEBANKS[load_parser(parser).info.language]:
            objects, everything = scores(given.data / "treebanks" / f"{treebank}.conllu.gz", parser)
            print(f"{parser}, {treebank}: objects F1 {objects:.1f}, all relations {everything:.1f}", flush=True)


if __name__ == "__main__":
    main()
