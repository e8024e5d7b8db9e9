#!/usr/bin/env python3
"""Print docs/command-reference.md, from the --help of the `onnxmap` on the PATH."""

import re
import subprocess
from collections import defaultdict

Row = tuple[str, str]

# An option that no more verbs take is listed under the first of them.
FEW = 2

INTRODUCTION = """\
<!-- Written by scripts/make_command_reference.py. Change the verbs in src/cli instead. -->
# Command reference

This is what `onnxmap VERB --help` prints, with defaults in brackets. Options that most verbs
take are [listed once, at the end](#shared-options). [The command](command-line.md) and
[Changing a model](changing.md) explain the verbs.
"""


def help_of(*verb: str) -> str:
    return subprocess.check_output(["onnxmap", *verb, "--help"], text=True)


def section(text: str, title: str) -> str:
    return text.partition(f"\n{title}:\n")[2].partition("\n\n")[0]


def rows(text: str, title: str) -> list[Row]:
    """A long name has its description on the next line."""
    found = re.findall(r"^  (\S.*?)\s{2,}(\S.*)", section(text, title), re.MULTILINE)
    return [row for row in found if "--help" not in row[0]]


def table(entries: list[Row]) -> str:
    escaped = [[cell.replace("|", r"\|") for cell in row] for row in entries]
    lines = [f"| `{name}` | {meaning} |" for name, meaning in escaped]
    return "\n".join(["| Argument | Meaning |", "|---|---|", *lines, ""])


def main() -> None:
    summaries = dict(rows(help_of(), "Verbs"))
    helps = {verb: help_of(verb) for verb in summaries}
    takers: dict[Row, list[str]] = defaultdict(list)
    for verb, text in helps.items():
        for row in rows(text, "Options"):
            takers[row].append(verb)

    print(INTRODUCTION)
    for verb, text in helps.items():
        usage = text.partition("Usage: ")[2].partition("\n")[0]
        few = [row for row in rows(text, "Options") if len(takers[row]) <= FEW]
        own = [row for row in few if takers[row][0] == verb]
        examples = [line.strip() for line in section(text, "Examples").splitlines()]
        print(f"## {verb}\n\n`{usage}`: {summaries[verb]}.\n")
        print(table(rows(text, "Operands") + own))
        for first in sorted({takers[row][0] for row in few} - {verb}):
            flags = [f"`{row[0].split()[0]}`" for row in few if takers[row][0] == first]
            print(f"As for [{first}](#{first}): {', '.join(flags)}.\n")
        print("```sh", *examples, "```\n", sep="\n")

    shared: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row, verbs in takers.items():
        if len(verbs) > FEW:
            shared[tuple(verbs)].append(row)
    print("## Shared options")
    for group in sorted(shared, key=len):
        label = "every verb" if len(group) == len(helps) else ", ".join(group)
        print(f"\n### For {label}\n\n{table(shared[group])}", end="")


if __name__ == "__main__":
    main()
