"""`suggest`: the rows that a user should label next."""

from dataclasses import dataclass
from typing import Annotated, Any

from vsd.api import options as o
from vsd.api.index import IndexName, open_index
from vsd.api.operations import Option, operation
from vsd.api.usage import UseTagger
from vsd.datasets import Data, Dataset, Instance
from vsd.datasets.formats import read_instances
from vsd.datasets.instance import plain_lemma
from vsd.features.contexts import Context
from vsd.learning.plan import make_plan
from vsd.learning.training import POOL, most_telling, pool_of
from vsd.usage.lookup import Word
from vsd.usage.uses import Uses
from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.support.errors import InputError, NotFoundError, UsageError
from vsd_indexer.support.results import Rows
from vsd_indexer.support.settings import Settings

MOST_SUGGESTED = 1_000


@dataclass(frozen=True)
class Suggestion:
    """A training row whose `sense` is yet to be filled in. `guess` is an inventory's sense, if one was asked for."""

    COLUMNS = ("sense", "text", "lemma", "guess", "file", "document", "pos")

    text: str
    sense: None
    lemma: str
    guess: str | None
    file: str
    document: str
    pos: str = "verb"


@operation("POST", ("parser", "seed"))
def suggest(
    verb: o.Word,
    *,
    pos: o.WordClass = None,
    labelled: Annotated[
        Data | None, Option("The rows that you have labelled so far.", str, metavar="ROWS", names_file=True)
    ] = None,
    top: Annotated[int, Option("How many rows to give.", least=1, over_http=(1, MOST_SUGGESTED))] = 20,
    inventory: Annotated[
        o.RowsOrFile | None, o.INVENTORY._replace(help="Add each row's sense in wordnet, propbank or a dictionary.")
    ] = None,
    index: IndexName = None,
    corpus: o.Corpus = None,
    where: o.Where = None,
    settings: Settings | None = None,
    **options: Any,
) -> Rows[Suggestion]:
    """Write, as CSV, the sentences of a word that are most worth labelling with your own senses.

    They are a spread over its uses, or those that `labelled` leaves unsure. A row of `labelled` that has no sense is
    not suggested again.
    """
    if not 1 <= top <= MOST_SUGGESTED:
        raise UsageError(f"--top is from 1 to {MOST_SUGGESTED:,} here. For every sentence, use `vsd find --tsv`.")
    opened = open_index(index, settings, **options)
    chosen = opened.settings
    tagger = UseTagger(opened, inventory=inventory)

    def suggested() -> Rows[Suggestion]:
        counts = opened.counts(corpus, where)
        taught = [] if labelled is None else list(read_instances(labelled, load_parser(chosen.indexer.parser)))
        named = {it.pos for it in taught if plain_lemma(it.lemma) == plain_lemma(verb)}
        word = tagger.word(counts, verb, pos or (named.pop() if len(named) == 1 else None), is_tagged=bool(inventory))
        uses = Uses(opened.reader.scope(counts), *word)
        is_english = counts.language in ("en", None)
        if not is_english and chosen.indexer.parser == DEFAULT_PARSER:
            raise UsageError(f"The text is in {counts.language!r}. Give --parser, as you will to `vsd train`.")
        features = ("lexical", "syntactic", "encoder") if is_english else ("lexical", "syntactic")
        plan = make_plan(chosen.updated(features=features), opened.reader, None)
        rows = _rows_of(word, taught)
        contexts = plan.contexts(rows)
        pool = pool_of(uses, contexts, chosen.vsd.seed, max(POOL, 2 * top))
        if not pool:
            why = "Names cannot be labelled." if word.pos == "noun" and not contexts else "Index more text."
            raise NotFoundError(f"No use of {word.lemma!r} in {counts.label} is left to label. {why}")
        vectoriser = plan.vectoriser()
        answered = [(it.senses, context) for it, context in zip(rows.instances, contexts, strict=True) if it.senses]
        places = most_telling(
            plan.vectors(vectoriser, list(pool.values()), counts.corpora),
            plan.vectors(vectoriser, [context for _, context in answered]),
            [senses for senses, _ in answered],
            top,
            chosen.vsd.cost,
            chosen.vsd.seed,
        )
        numbers = list(map(list(pool).__getitem__, places))
        picked: list[Context] = [pool[number] for number in numbers]
        guesses = [it.sense for it in tagger.model_for(counts).decide(picked)] if inventory else [None] * len(picked)
        return Rows(
            Suggestion(quotation.sentence, None, word.lemma, guess, quotation.file, quotation.document, word.pos)
            for quotation, guess in zip(uses.quotations(numbers), guesses, strict=True)
        )

    return opened.reader.retrying(suggested)


def _rows_of(word: Word, instances: list[Instance]) -> Dataset:
    lemmas = word.lemma, word.lemma.partition(" ")[0]
    own = [instance for instance in instances if plain_lemma(instance.lemma) in lemmas and instance.pos == word.pos]
    if instances and not own:
        raise InputError(
            f"The labelled rows have no use of the {word.pos} {word.lemma!r}. Check the word, or leave out --labelled."
        )
    return Dataset("the rows", own, 0)
