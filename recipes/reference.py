"""Write docs/commands.md, the reference of every command's options, from the definitions that the commands use."""

import re
from collections import Counter
from collections.abc import Iterable
from inspect import Parameter
from pathlib import Path
from typing import get_args, get_origin

from vsd.api.operations import option_of
from vsd.cli.app import GROUPS, commands_for

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
# An option is described once if this many commands have it.
SHARED_BY = 5
OPENING = """\
# Commands and options

```sh
vsd neighbors dinner --min-count 5 --json
```

An option keeps its name in the other interfaces. That command is `index.neighbors("dinner", min_count=5)` in
[Python](python.md), and `/api/neighbors?noun=dinner&min_count=5` [over HTTP](api.md), where no option names a file.
One that is left out may take its value from your [settings](setup.md#settings). `python -m recipes.reference` writes
this page from the options' definitions, which `vsd COMMAND --help` prints too.

## Shared options"""


def name_of(parameter: Parameter) -> str:
    """Such as `WORD`, `[PATHS...]`, `--top N` and `--no-abstain`."""
    option = option_of(parameter)
    if option.is_argument:
        name = (option.metavar or parameter.name.upper()) + "..." * (get_origin(option.kind) is list)
        return name if parameter.default is Parameter.empty else f"[{name}]"
    flags = ", ".join(option.flags or [f"--{'no-' * (parameter.default is True)}{parameter.name.replace('_', '-')}"])
    kinds = {option.kind, *get_args(option.kind)}
    if bool in kinds:
        return flags
    return f"{flags} {option.metavar or ('N' if kinds & {int, float} else 'VALUE')}"


def row_of(parameter: Parameter) -> tuple[str, str]:
    text = option_of(parameter).help_text
    if parameter.default is True:
        text = f"{text} It is on unless you give this."
    elif parameter.default and parameter.default is not Parameter.empty:
        text += f" Default: {parameter.default}."
    return name_of(parameter), re.sub(r"[|<*]", r"\\\g<0>", text)


def table_of(rows: Iterable[tuple[str, str]]) -> str:
    lines = [f"| `{name}` | {text} |" for name, text in rows if text]
    return "\n".join(["| Option | What it does |", "| --- | --- |", *lines]) if lines else ""


def page() -> str:
    order = [name for names in GROUPS.values() for name in names]
    commands = commands_for([])
    rows = {name: list(map(row_of, command.parameters().values())) for name, command in commands.items()}
    times = Counter(row for own in rows.values() for row in own)
    # Of the rows for one option, the commonest is the one that is shared.
    shared = {row[0]: row for row, count in reversed(times.most_common()) if count >= SHARED_BY and row[0][0] == "-"}
    parts = [OPENING, table_of(sorted(shared.values()))]
    for name in sorted(commands, key=lambda name: [*order, name.split()[0]].index(name.split()[0])):
        usage = " ".join(["vsd", name, *(typed for typed, _ in rows[name] if typed[0] != "-")])
        also = ", ".join(f"`{re.split('[ ,]', row[0])[0]}`" for row in rows[name] if row in shared.values())
        own = table_of(row for row in rows[name] if row not in shared.values())
        parts += [f"## vsd {name}", f"`{usage}`", commands[name].summary(), own, also and f"Shared options: {also}."]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
