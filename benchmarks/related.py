"""With the built-in counts: attachment, verbs' likeness against people's ratings, and their order against VerbOcean."""

import gzip
import lzma
from pathlib import Path
from statistics import mean

from scipy.stats import spearmanr

import vsd
from benchmarks.common import arguments
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.parsing.conll import read_sentence
from vsd_indexer.records.ambiguities import ambiguous_phrases
from vsd_indexer.records.clauses import Clauses
from vsd_indexer.records.record import ALL_RELATIONS, AND
from vsd_search.collocations.profiles import WordSpace
from vsd_search.corpora.builtin import BUILTIN


def attachment_cases(path: Path) -> list[tuple[list[str], str]]:
    """Each case's four words and its site."""
    rows = map(str.split, lzma.decompress(path.read_bytes()).decode().splitlines())
    return [(words, "verb" if site == "V" else "noun") for _, *words, site in rows]


def attachment(path: Path) -> None:
    cases = attachment_cases(path)
    found = vsd.attach(quads=[words for words, _ in cases], corpus=BUILTIN)
    right = mean(it.site == site for it, (_, site) in zip(found, cases, strict=True))
    nouns = mean(site == "noun" for _, site in cases)
    draws = mean(it.by == "proximity" for it in found)
    print(f"Attachment: {right:.1%} of {len(cases):,}, with {draws:.1%} by proximity; always the noun {nouns:.1%}")


def beside_the_parser(treebank: Path) -> None:
    """On the phrases that the gold parse and the parser both find after a verb's object."""
    right = []
    for block in filter(str.strip, gzip.decompress(treebank.read_bytes()).decode().split("\n\n")):
        gold = read_sentence(block, 0)
        if wanted := {gold.starts[it.start]: it.head == it.verb for it in ambiguous_phrases(Clauses(gold))}:
            (parse,) = load_parser(DEFAULT_PARSER).parse([gold.text])
            parsed = {parse.starts[it.start]: it.head == it.verb for it in ambiguous_phrases(Clauses(parse))}
            chosen = {it.start: it for it in vsd.attach(gold.text, corpus=BUILTIN)}
            for start in wanted.keys() & parsed.keys() & chosen.keys():
                lead = chosen[start].verb_fit - chosen[start].noun_fit
                overruled = lead > 0 if abs(lead) > 2 else parsed[start]
                answers = parsed[start], chosen[start].site == "verb", overruled
                right.append([answer == wanted[start] for answer in answers])
    parser, counts, both = map(mean, zip(*right, strict=True))
    print(f"{len(right)} phrases of EWT: parser {parser:.1%}, attach {counts:.1%}, attach where it is sure {both:.1%}")


def likeness(ratings: Path) -> None:
    """A pair with a verb that the counts lack gets 0."""
    rows = [line.split("\t") for line in ratings.read_text().splitlines()]
    verbs = WordSpace.of(vsd.Index().counts(BUILTIN), "verb", ALL_RELATIONS)
    scores = [round(verbs.cosine(first, second), 6) for first, second, *_ in rows]
    print(f"SimVerb, {len(rows)} pairs: ρ = {spearmanr(scores, [float(row[3]) for row in rows]).statistic:.3f}")


def order(verbocean: Path) -> None:
    grammar = vsd.Index().counts(BUILTIN).grammar
    lines = lzma.decompress(verbocean.read_bytes()).decode().splitlines()
    pairs = [line.partition(" ::")[0].split(" [happens-before] ") for line in lines if " [happens-before] " in line]

    def joined(first: str, second: str) -> int:
        later = grammar.entry("verb", first).get(AND)
        return dict(later.pairs()).get(second, 0) if later else 0

    leads = [joined(first, second) - joined(second, first) for first, second in pairs]
    ordered = [lead > 0 for lead in leads if lead]
    print(f"VerbOcean: we order {len(ordered):,} of its {len(pairs):,} pairs, and agree on {mean(ordered):.1%}")


def main() -> None:
    data = arguments(__doc__, "data").data
    attachment(data / "attachment" / "devset.xz")
    beside_the_parser(data / "treebanks" / "en_ewt-ud-dev.conllu.gz")
    likeness(data / "ratings" / "simverb-500-dev.tsv")
    order(data / "inventories" / "verbocean.txt.xz")


if __name__ == "__main__":
    main()
