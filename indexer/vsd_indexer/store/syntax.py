"""Whoosh's query language, parsed strictly. Whoosh itself passes over whatever it cannot make sense of."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import translate
from typing import Any

from whoosh import qparser, query
from whoosh.qparser import syntax
from whoosh.support.levenshtein import damerau_levenshtein

from vsd_indexer.records.record import respelt
from vsd_indexer.support.errors import UsageError, error_at

LONGEST_QUERY = 2_000
DEEPEST_QUERY = 30
_OPERATORS = ("AND", "OR", "NOT", "ANDNOT")


@dataclass(frozen=True)
class Condition:
    """A leaf of a query: a field with a value, or else with a range. `place` is where it stands in the query."""

    field: str
    place: int
    value: str | None = None
    edits: int = 0
    fixed_letters: int = 0
    low: str | None = None
    high: str | None = None
    excludes_low: bool = False
    excludes_high: bool = False

    @classmethod
    def of(cls, node: Any) -> "Condition":
        place = node.startchar or 0
        match node:
            case query.TermRange():
                return cls(node.fieldname, place, None, 0, 0, node.start, node.end, node.startexcl, node.endexcl)
            case query.FuzzyTerm():
                return cls(node.fieldname, place, node.text, node.maxdist, node.prefixlength)
            case query.Phrase():
                return cls(node.fieldname, place, " ".join(node.words))
        return cls(node.fieldname, place, node.text)

    @property
    def is_exact(self) -> bool:
        """Whether it is one value, with no wildcard and no edits."""
        return self.value is not None and not self.edits and not {"*", "?"} & set(self.value)

    @property
    def prefix(self) -> str:
        """What every string that it accepts begins with."""
        if self.edits:
            return (self.value or "")[: self.fixed_letters]
        return self.value or "" if self.is_exact else re.split(r"[*?\[]", self.value or "")[0]

    def test(self, typed: Callable[[str], Any]) -> Callable[[Any], bool]:
        """A test of one value of the field. `typed` turns the query's strings into such values."""
        if self.value is None:
            return self._range_test(typed)
        wanted = typed(self.value) if self.is_exact else self.value
        if self.is_exact:
            return lambda it: it == wanted
        if self.edits:
            limit = self.edits
            return lambda it: str(it).startswith(self.prefix) and damerau_levenshtein(str(it), wanted, limit) <= limit
        wildcards = re.compile(translate(wanted))
        return lambda it: wildcards.match(str(it)) is not None

    def _range_test(self, typed: Callable[[str], Any]) -> Callable[[Any], bool]:
        low = None if self.low is None else typed(self.low)
        high = None if self.high is None else typed(self.high)

        def is_inside(value: Any) -> bool:
            is_above = low is None or (value > low if self.excludes_low else value >= low)
            is_below = high is None or (value < high if self.excludes_high else value <= high)
            return is_above and is_below

        return is_inside


class _Comparisons(qparser.GtLtPlugin):
    def filters(self, parser: Any) -> list[tuple[Any, int]]:
        """Before the brackets are made into groups, since Whoosh's own does not look inside those."""
        return [(self.do_gtlt, -1)]


def parse(text: str, fields: Sequence[str], bare_fields: Sequence[str], example: str) -> Any:
    """Whoosh's tree for a query. A word with no field is sought in each of `bare_fields`."""
    text = respelt(text.replace("“", '"').replace("”", '"'))
    if len(text) > LONGEST_QUERY:
        raise UsageError(f"A query can have {LONGEST_QUERY:,} characters. Shorten it.")
    parser = qparser.MultifieldParser(list(bare_fields), None)
    parser.remove_plugin_class(qparser.WildcardPlugin)  # It cuts "c??k" in two.
    parser.replace_plugin(qparser.FieldsPlugin(r"(?P<text>\w[\w.]*):"))
    parser.add_plugins([_Comparisons(), qparser.FuzzyTermPlugin()])
    nodes = parser.tag(text)
    for node in nodes:
        if isinstance(node, syntax.FieldnameNode):
            node.fieldname = node.fieldname.lower()
            if node.fieldname not in fields:
                raise error_at(
                    text, node.startchar, f"There is no field {node.fieldname!r}", f"Use: {', '.join(fields)}"
                )
    if fault := _fault(list(nodes), len(text)):
        raise error_at(text, *fault, f"Write it like: {example}")
    try:
        return parser.filterize(nodes).query(parser)
    except Exception as error:  # Whoosh's parser trips over some malformed queries instead of rejecting them.
        raise UsageError(f"Cannot read the query {text!r}. Write it like: {example}") from error


def _fault(nodes: list[Any], end: int) -> tuple[int, str] | None:
    """The first place at which Whoosh's tokens do not make a whole query, and what is wrong there."""
    brackets: list[int] = []
    needs_operand = True
    for previous, node in zip([None, *nodes], nodes, strict=False):
        place = node.startchar
        follows_field = isinstance(previous, syntax.FieldnameNode | _Comparisons.GtLtNode)
        if node.is_ws():
            if follows_field:
                return place, "A field's value must follow it with no space"
        elif isinstance(node, qparser.GroupPlugin.OpenBracket):
            brackets.append(place)
            needs_operand = True
            if len(brackets) > DEEPEST_QUERY:
                return place, f"A query can have {DEEPEST_QUERY} levels of brackets"
        elif isinstance(node, qparser.GroupPlugin.CloseBracket):
            if needs_operand or not brackets:
                return place, "This bracket closes nothing"
            brackets.pop()
        elif isinstance(node, _Comparisons.GtLtNode):
            if not isinstance(previous, syntax.FieldnameNode):
                return place, "A comparison must follow a field and its colon"
        elif isinstance(node, syntax.FieldnameNode | syntax.Operator):
            if needs_operand and isinstance(node, syntax.InfixOperator):
                return place, "An operator has nothing before it"
            if follows_field or isinstance(previous, syntax.WordNode):
                return place, "A field cannot stand here; use NOT, or put a value that has a colon in quotes"
            needs_operand = True
        elif isinstance(node, qparser.PhrasePlugin.PhraseNode) and node.slop != 1:
            return place, "A phrase cannot have gaps here, though a pattern of `vsd find` can"
        elif isinstance(node, syntax.WordNode) and (problem := _word_fault(node, follows_field, node is nodes[-1])):
            return place, problem
        else:
            needs_operand = False
    if brackets:
        return brackets[-1], "This bracket is not closed"
    return (end, "The query is unfinished") if needs_operand else None


def _word_fault(node: Any, follows_field: bool, is_last: bool) -> str | None:
    """Whoosh makes a word of whatever is no other token."""
    word = node.text
    is_quoted = node.endchar - node.startchar > len(word)
    if is_quoted:
        return None
    if '"' in word or sum(map(word.count, "[{")) != sum(map(word.count, "]}")):
        return "A quote or a range is not closed"
    if not follows_field and word in _OPERATORS:
        return "An operator needs a space and a condition on each side"
    if not follows_field and not is_last and word.upper() in _OPERATORS:
        return "An operator is written in capitals"
    if not follows_field and (word in ("|", "||", "&", "&&") or re.match(r"[-+!][^\W\d]", word)):
        return "The operators are AND, OR and NOT"
    if word.startswith("=") if follows_field else "=" in word:
        return "A field and its value have only a colon between them"
    return None
