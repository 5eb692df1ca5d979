"""The taggers that requests may choose among. A request names an inventory, and never a file."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from vsd.api.tags import load
from vsd.inventories import NAMED
from vsd.taggers.models import BUILTIN
from vsd.taggers.tagger import Tagger
from vsd_indexer.support.settings import Settings

InventoryName = Literal["wordnet", "propbank"] | None


class Taggers:
    """`model` and `inventory` are the server's options. `own` names the user's own senses, if it was given any."""

    def __init__(self, settings: Settings, model: str | Path | None, inventory: str | None) -> None:
        self._settings = settings
        self._model = None if model == BUILTIN else model
        self.inventory = inventory
        self._opened = cache(self._open)
        own = self._model or (inventory if inventory not in NAMED else None)
        self.own = Path(own).name if own else None
        self.usual_inventory = None if own else inventory or "wordnet"
        if model or inventory:
            self._opened(None, False)  # So that a wrong file stops the server as it starts.

    def for_text(self, inventory: InventoryName | list[dict[str, Any]], fallback: bool, abstain: bool) -> Tagger:
        """`inventory` may be the rows of a dictionary."""
        tagger = self._open(inventory, fallback) if isinstance(inventory, list) else self._opened(inventory, fallback)
        return tagger.with_options(abstains=abstain)

    def for_index(self, inventory: InventoryName) -> dict[str, Any]:
        """The keywords that choose a tagger in a method of `Index`."""
        if inventory is None and self.own:
            return {"model": self._opened(None, False)}
        return {"inventory": inventory or self.inventory}

    def _open(self, inventory: InventoryName | list[dict[str, Any]], fallback: bool) -> Tagger:
        model = self._model if inventory is None or fallback else None
        named = self.inventory if inventory is None else inventory
        return load(model, inventory=named, fallback=fallback, settings=self._settings)
