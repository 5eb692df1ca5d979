"""Whatever `import vsd` gives can be named and read about."""

import dataclasses
import inspect
import subprocess
import sys
import typing

import vsd
from tests.helpers import ROOT

EXPORTED = {name: getattr(vsd, name) for name in vsd.__all__}
DOCUMENTED_METHODS = {vsd.Tagger: ["tag", "pipe"], vsd.Model: ["verbs", "save"], vsd.Evaluation: ["write_answers"]}
GUIDE = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
DOCUMENTED_METHODS[vsd.Index] = [name for name in dir(vsd.Index) if f"`{name}(" in GUIDE]


def classes_in(annotation):
    if inspect.isclass(annotation) and annotation.__module__.startswith("vsd"):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from classes_in(argument)


def hints(annotated):
    """A module that imports a type only for the type checker finds it here among the exports."""
    return typing.get_type_hints(annotated, localns=EXPORTED)


def function_of(owner, name):
    member = inspect.getattr_static(owner, name)
    return member.fget if isinstance(member, property) else member


METHODS = [function_of(owner, name) for owner, names in DOCUMENTED_METHODS.items() for name in names]


def test_every_type_that_is_returned_is_exported():
    functions = [*filter(inspect.isfunction, EXPORTED.values()), *METHODS]
    waiting = [kind for function in functions for kind in classes_in(hints(function)["return"])]
    returned = set()
    while waiting:
        kind = waiting.pop()
        if kind not in returned and dataclasses.is_dataclass(kind):
            waiting += [inner for hint in hints(kind).values() for inner in classes_in(hint)]
        returned.add(kind)
    assert {vsd.Evidence, vsd.VerbClass, vsd.Instance} < returned
    assert {kind.__name__ for kind in returned if EXPORTED.get(kind.__name__) is not kind} == set()


def test_everything_has_a_docstring_of_its_own():
    for each in [*EXPORTED.values(), *METHODS]:
        # A dataclass with none is given its signature.
        assert each.__doc__ and not each.__doc__.startswith(f"{each.__name__}("), each


def test_importing_vsd_imports_nothing_more():
    program = "import sys, vsd; print(*[name for name in sys.modules if name.startswith(('vsd', 'numpy'))])"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "vsd\n"
