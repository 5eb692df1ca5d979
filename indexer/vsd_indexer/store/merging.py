"""Which volumes or segments a commit joins, so that there are few to search and each word is seldom rewritten."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

# A piece is rewritten once the later ones come to its size divided by this.
GROWTH = 2
# Rewriting a piece of this many words takes about a tenth of a second, so it is always done.
SMALL = 10_000


class Group(NamedTuple, Generic[T]):
    """Some `members` of that `size` together, which may grow to `limit`. With `is_new`, it has yet to be written."""

    members: list[T]
    size: int
    limit: int
    is_new: bool


def merged_groups(pieces: Iterable[Group[T]]) -> list[Group[T]]:
    """The pieces are oldest first. Old ones of sizes 90, 20 and 8, and a new one of 5, give groups of 90 and 33."""
    groups: list[Group[T]] = []
    for group in pieces:
        while groups and _is_worth_joining(groups[-1], group):
            earlier = groups.pop()
            earlier.members.extend(group.members)
            group = Group(earlier.members, earlier.size + group.size, min(earlier.limit, group.limit), True)
        groups.append(group)
    return groups


def _is_worth_joining(earlier: Group[T], later: Group[T]) -> bool:
    if not later.is_new or earlier.size + later.size > min(earlier.limit, later.limit):
        return False
    return earlier.is_new or earlier.size <= max(GROWTH * later.size, SMALL)
