"""The fenced blocks of the manual. As a program, writes the compiled ones into a folder."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def pages_in(root):
    return [*sorted(root.glob("*.md")), *sorted(root.glob("docs/*.md"))]


PAGES = pages_in(ROOT)


def blocks(language, root=ROOT):
    """By a name such as `guide-2`."""
    fence = re.compile(rf"^```{language}\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    return {
        f"{page.stem}-{number}": text
        for page in pages_in(root)
        for number, text in enumerate(fence.findall(page.read_text()), 1)
    }


def follow(transcript, run):
    """Runs each command, which must print what is shown under it, or else succeed."""
    for step in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        done = run("bash", "-o", "pipefail", "-c", command)
        if shown:
            assert done.stdout + done.stderr == shown, f"{command}\n{done.stdout}{done.stderr}"
        else:
            assert done.returncode == 0, f"{command}\n{done.stderr}"


def in_tutorial(name):
    """The tutorial downloads a model, so tests/real_models runs it."""
    return name.startswith("tutorial-")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    for language in ("c", "cpp"):
        for name, text in blocks(language).items():
            source = folder / f"{name}.{language}"
            if not source.exists() or source.read_text() != text:
                source.write_text(text)
            print(source, end=";")
