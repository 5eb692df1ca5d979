"""What the command line and the server share: finding operations, and calling one with the options that were given."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, signature
from typing import Any

import vsd
from vsd.api.index import Index, open_index
from vsd.api.operations import merged_parameters, offer_of, option_of, refuse_unused
from vsd.api.options import SETTINGS

Operation = Callable[..., Any]
Parameters = dict[str, Parameter]
# A script may give these to every command, whether or not that run needs them.
HARMLESS = {"parser", "encoder", "seed", "workers"}


def operation_named(name: str) -> Operation | None:
    """Only the module that defines it is imported."""
    found = getattr(Index, name, None) or getattr(vsd, name, None)
    return found if hasattr(found, "offer") else None


def operations() -> dict[str, Operation]:
    """Every operation, by its name in Python."""
    names = [*vars(Index), *filter(str.islower, dir(vsd))]
    return {name: found for name in names if (found := operation_named(name))}


def parameters_of(names: Iterable[str | Operation], adapter: Callable[..., Any]) -> tuple[Parameters, Parameters]:
    """The options of some operations and of their settings; and an adapter's own, which follow its `Call`."""
    functions: list[Any] = [name if callable(name) else operation_named(name) for name in names]
    offered = {name: each for name, each in merged_parameters(functions).items() if option_of(each)}
    for name in (name for function in functions for name in offer_of(function).settings):
        offered.setdefault(name, Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=SETTINGS[name]))
    _, *own = signature(adapter).parameters.items()
    return offered, dict(own)


@dataclass
class Call:
    """A command or a request: the `operation` that it is for, its `index`, and the `options` that were given."""

    operation: Operation
    index: Index
    options: dict[str, Any]

    def run(self, function: Operation | None = None, when: str = "here", /, **more: Any) -> Any:
        """Call the operation, or another `function`. An option that it does not take cannot be used `when` it runs."""
        function = function or self.operation
        self.refuse_unused(when, function)
        return self.bound(function)(**more)

    def refuse_unused(self, when: str, *functions: Operation) -> None:
        """Raise an error if an option is given that none of some functions takes."""
        taken = {name for it in functions for name in (*signature(it).parameters, *offer_of(it).settings)}
        refuse_unused(when, **{name: value for name, value in self.options.items() if name not in taken | HARMLESS})

    def bound(self, function: Operation) -> partial:
        """A function with those of the options that it takes, and with the index and its settings if it takes them."""
        parameters = signature(function).parameters
        changed = {name: self.options.get(name) for name in offer_of(function).settings if name not in parameters}
        index = open_index(self.index, **changed)
        values = {"index": index, "settings": index.settings} | self.options
        return partial(function, **{name: value for name, value in values.items() if name in parameters})
