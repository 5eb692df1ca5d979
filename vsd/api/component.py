"""`nlp.add_pipe("vsd")`. spaCy imports this for every pipeline that it loads, so it imports little itself."""

import json
import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.util import minibatch

from vsd_indexer.support.errors import VsdError

if TYPE_CHECKING:
    from vsd.taggers.tagger import Tagger
    from vsd.taggers.tags import Tag

# Each extension, and the field of a tag that it holds. They are plain values, so that a DocBin can store them.
# Where there is none they are empty or 0.0, as spaCy's own attributes are, since its matchers fail on None.
EXTENSIONS = {
    "sense": "sense",
    "synset": "synset",
    "gloss": "gloss",
    "sense_lemma": "lemma",
    "sense_pos": "pos",
    "sense_confidence": "confidence",
    "sense_method": "method",
    "sense_reason": "reason",
}
# Other programs may well use these names, so they are taken only once the component is made.
EVENT_EXTENSIONS = {
    name: name for name in "arguments negated modality voice roleset roles verbnet supersense ili".split()
}
_BLANKS: dict[str, Any] = {"sense_confidence": 0.0, "arguments": (), "negated": False, "roles": {}, "verbnet": ()}
MODEL_FILE = "model.vsd"
DICTIONARY_FILE = "dictionary.json"


def _register(names: Iterable[str]) -> None:
    for name in names:
        if not Token.has_extension(name):
            Token.set_extension(name, default=_BLANKS.get(name, ""))


# These are set here, so that a program which only reads a DocBin has them.
_register(EXTENSIONS)


@Language.factory(
    "vsd",
    default_config=dict.fromkeys(("model", "method", "inventory", "word", "pos", "index", "parser", "encoder"))
    | {"fallback": False, "abstain": True},
    requires=["token.dep", "token.head", "token.pos", "token.lemma"],
    assigns=[f"token._.{name}" for name in EXTENSIONS | EVENT_EXTENSIONS],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    method: str | None,
    inventory: str | list[dict[str, Any]] | None,
    fallback: bool,
    abstain: bool,
    word: str | list[str] | None,
    pos: str | None,
    index: str | None,
    parser: str | None,
    encoder: str | None,
) -> "SenseComponent":
    """The factory. `word` and `pos` are as for `vsd.tag`, and the rest as for `vsd.load`."""
    _register(EVENT_EXTENSIONS)
    chosen = {"method": method, "inventory": inventory, "fallback": fallback, "abstain": abstain}
    chosen |= {"index": index, "parser": parser, "encoder": encoder}
    return SenseComponent(nlp.lang or "", model, {"word": word, "pos": pos}, chosen)


class SenseComponent:
    """A spaCy component that sets `token._.sense` and the other `EXTENSIONS` on each word that it tags.

    A compound has them on its last token.

    The tagger is opened on first use, so that a saved pipeline's own copy of the model can take the path's place.
    """

    def __init__(self, language: str, model: str | None, asked: dict[str, Any], options: dict[str, Any]) -> None:
        self._language = language
        self._asked = asked
        self._options = options
        self._model = model if model is None or model.startswith("builtin:") else Path(model).absolute()
        if isinstance(inventory := options["inventory"], str) and inventory.lower() not in ("wordnet", "propbank"):
            options["inventory"] = Path(inventory).absolute()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tagger"}

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 64) -> Iterator[Doc]:
        """Tag documents in batches."""
        from vsd.taggers.tagger import Asked, ParsedText
        from vsd_indexer.parsing import Parse
        from vsd_indexer.records.clauses import clauses_of

        _register(EVENT_EXTENSIONS)  # The pipeline may have been unpickled in a new process.
        for batch in minibatch(docs, batch_size):
            parses = [Parse.from_doc(_parsed(doc)) for doc in batch]
            texts = [ParsedText(it.parse.text, [(it, it.parse.located)]) for it in clauses_of(parses)]
            tagged = self._tagger.tag_parsed(texts, Asked(**self._asked))
            for doc, parse, tags in zip(batch, parses, tagged, strict=True):
                for tag in tags:
                    _set(doc[parse.token_at(tag.end - 1)], tag)
            yield from batch

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the user's model or dictionary with the pipeline."""
        copy = Path(path).absolute() / MODEL_FILE
        copy.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(self._model, Path) and not (copy.exists() and copy.samefile(self._model)):
            shutil.copyfile(self._model, copy)
        if isinstance(dictionary := self._options["inventory"], Path):
            from vsd.datasets.rows import read_dictionary

            rows = [entry._asdict() for entry in read_dictionary(dictionary).entries]
            copy.with_name(DICTIONARY_FILE).write_text(json.dumps(rows), encoding="utf-8")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SenseComponent":
        """Use the copy of the model or dictionary that was saved with the pipeline."""
        if isinstance(self._model, Path):
            self._model = Path(path).absolute() / MODEL_FILE
        if isinstance(self._options["inventory"], Path):
            self._options["inventory"] = Path(path).absolute() / DICTIONARY_FILE
        vars(self).pop("_tagger", None)
        return self

    @cached_property
    def _tagger(self) -> "Tagger":
        from vsd.api.tags import for_language, load

        is_chosen = any((self._model, self._options["method"], self._options["inventory"]))
        return for_language(load(self._model, **self._options), self._language, "the pipeline", is_chosen)


def _set(token: Token, tag: "Tag") -> None:
    values = vars(tag) | {"arguments": tuple(map(vars, tag.arguments)), "verbnet": tuple(tag.verbnet)}
    extensions = token._
    for name, field in (EXTENSIONS | EVENT_EXTENSIONS).items():
        extensions.set(name, _BLANKS.get(name, "") if values[field] is None else values[field])


def _parsed(doc: Doc) -> Doc:
    needs = {"DEP": "parser", "POS": "tagger and attribute_ruler", "LEMMA": "lemmatizer"}
    missing = [component for attribute, component in needs.items() if not doc.has_annotation(attribute)]
    if missing and len(doc):
        raise VsdError(
            f"The vsd component needs these before it in the pipeline: {', '.join(missing)}. "
            'Add it last to a full pipeline, such as spacy.load("en_core_web_sm").'
        )
    return doc
