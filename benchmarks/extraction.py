"""Records from a treebank's raw text against those from its gold parse, and the fast path against spaCy itself."""

import gzip
from collections import Counter
from itertools import islice

from benchmarks.common import arguments, texts
from vsd_indexer.parsing import DEFAULT_PARSER, Parse, load_parser
from vsd_indexer.parsing.conll import read_sentence
from vsd_indexer.records.arguments import Clauses
from vsd_indexer.text.cleaning import paragraphs

TREEBANKS = {"en_pud-ud-test": DEFAULT_PARSER, "en_ewt-ud-dev": DEFAULT_PARSER, "de_gsd-ud-test": "de_core_news_sm"}


def records(parses: list[Parse]) -> Counter:
    return Counter(occurrence.record for parse in parses for occurrence in Clauses(parse).occurrences())


def f1(first: Counter, second: Counter) -> float:
    return 200 * (first & second).total() / (first.total() + second.total())


def main() -> None:
    data = arguments(__doc__, "data").data
    for treebank, parser in TREEBANKS.items():
        blocks = gzip.decompress((data / "treebanks" / f"{treebank}.conllu.gz").read_bytes()).decode().split("\n\n")
        sentences = [block for block in blocks if block.strip()]
        raw = "\n\n".join(block.partition("# text = ")[2].partition("\n")[0] for block in sentences)
        gold = records([read_sentence(block, 0) for block in sentences])
        found = records(load_parser(parser).parse(list(paragraphs(raw))))
        objects = [Counter({key: n for key, n in side.items() if key[1] == "object"}) for side in (gold, found)]
        print(f"{treebank}: objects F1 {f1(*objects):.1f}, all relations {f1(gold, found):.1f}")

    news = [
        each for text in islice(texts(data / "text" / "reuters-c50.jsonl.xz"), 0, None, 10) for each in paragraphs(text)
    ]
    fast, plain = (records(load_parser(DEFAULT_PARSER).parse(news, fast)) for fast in (True, False))
    print(f"Fast path against spaCy: {(fast & plain).total():,} equal of {(fast | plain).total():,} records")


if __name__ == "__main__":
    main()
