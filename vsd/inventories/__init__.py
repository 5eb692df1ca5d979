"""What senses there are. `Inventory` is the protocol in front of each source of them."""

from vsd.inventories.inventory import Inventory, Sense, find_lemma
from vsd.inventories.wordnet import WORDNET

# Those whose keys are recognised in data and in models.
INVENTORIES: tuple[Inventory, ...] = (WORDNET,)


def inventory_of(label: str) -> Inventory | None:
    """The inventory that a sense's label is a key of, or None for a label of the user's own."""
    return next((inventory for inventory in INVENTORIES if inventory.is_key(label)), None)


__all__ = ["INVENTORIES", "WORDNET", "Inventory", "Sense", "find_lemma", "inventory_of"]
