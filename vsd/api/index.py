"""`Index`: an index folder, and the operations on it."""

import os
from copy import copy
from pathlib import Path
from typing import Any

from vsd.api import collocations, concordances, contents, events, lists, sketches
from vsd.api.operations import either
from vsd_indexer.support.settings import Settings
from vsd_search.corpora.counts import Corpora, Counts, IndexReader


class Index:
    """An index folder. With no path it is ./index_store, and `builtin:news` answers until that exists.

    Look-ups always see the latest commit, and may come from any thread. An option left as None comes from `settings`.
    `corpus` is a name or a list, `where` is a filter over documents, and `by` is a field to give distributions over.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None, settings: Settings | None = None) -> None:
        self.settings = (settings or Settings()).updated(index=path)
        self.path = Path(self.settings.indexer.index).expanduser().absolute()
        self.reader = IndexReader(self.path, "index" in self.settings.given, self.settings.named("workers") or 1)

    def __repr__(self) -> str:
        return f"Index({str(self.path)!r})"

    def counts(self, corpus: Corpora = None, where: str | None = None) -> Counts:
        """For the rest of `vsd`; not part of the documented API."""
        return self.reader.counts(corpus, where)

    add = contents.add
    add_texts = contents.add_texts
    import_records = contents.import_records
    upgrade = contents.upgrade
    remove = contents.remove
    check = contents.check
    repair = contents.repair
    records = contents.records
    files = contents.files
    fields = contents.fields
    corpora = contents.corpora

    find = either(concordances.concordance, concordances.distribution, "by")
    lines = concordances.lines
    examples = concordances.examples
    events = events.events

    neighbors = collocations.neighbors
    arguments = collocations.arguments
    query = collocations.query
    similar = collocations.similar

    words = lists.words
    keywords = lists.keywords
    collocates = lists.collocates

    sketch = either(sketches.partners, sketches.entry, "senses")
    compare = either(sketches.compare_partners, sketches.compare_senses, "senses")
    uses = sketches.uses


IndexName = Index | str | os.PathLike[str] | None


def open_index(index: IndexName, settings: Settings | None = None, **changes: Any) -> Index:
    """What a function's `index` argument stands for, with its `settings` and then the settings in `changes`."""
    if not isinstance(index, Index):
        return Index(index, (settings or Settings()).updated(**changes))
    opened = copy(index)
    opened.settings = (settings or opened.settings).updated(**changes)
    return opened
