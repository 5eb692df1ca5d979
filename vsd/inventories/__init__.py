"""What senses there are. `Inventory` is the protocol in front of each source of them."""

from vsd.inventories.inventory import PARTS_OF_SPEECH, Inventory, Links, Sense, find_lemma
from vsd.inventories.propbank import PROPBANK
from vsd.inventories.wordnet import WORDNET

# Those that --inventory knows by name.
NAMED: dict[str, Inventory] = {"wordnet": WORDNET, "propbank": PROPBANK}
# Those whose keys are recognised in data and in models. PropBank's are not, since people give their own senses such
# names as `run.01`.
INVENTORIES: tuple[Inventory, ...] = (WORDNET,)


def inventory_of(label: str) -> Inventory | None:
    """The inventory that a sense's label is a key of, or None for a label of the user's own."""
    return next((inventory for inventory in INVENTORIES if inventory.is_key(label)), None)


__all__ = [
    "INVENTORIES",
    "NAMED",
    "PARTS_OF_SPEECH",
    "PROPBANK",
    "WORDNET",
    "Inventory",
    "Links",
    "Sense",
    "find_lemma",
    "inventory_of",
]
