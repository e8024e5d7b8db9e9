"""Runs the manual's examples in a folder that holds `sample.onnx`, and follows its links."""

import re
import shutil
import subprocess
import sys

import onnx
import pytest
from blocks import PAGES, ROOT, blocks, follow, in_tutorial

PROGRAMS = [f"manual-{name}-{language}" for language in ("c", "cpp") for name in blocks(language)]
SCRIPTS = {name: text for name, text in blocks("python").items() if not in_tutorial(name)}
# Other transcripts install or build something, which CI does itself.
TRANSCRIPTS = {
    name: text
    for name, text in blocks("console").items()
    if text.startswith("$ onnxmap ") and not in_tutorial(name)
}


@pytest.fixture
def run(tmp_path):
    sample = shutil.copy(ROOT / "examples/sample.onnx", tmp_path)
    (tmp_path / "examples").symlink_to(ROOT / "examples")  # The README starts from the checkout.

    def in_folder(*command):
        with open(sample, "rb") as piped:
            return subprocess.run(
                command, cwd=tmp_path, stdin=piped, capture_output=True, text=True, timeout=60
            )

    return in_folder


@pytest.mark.parametrize("program", PROGRAMS)
def test_compiled_example(run, program):
    done = run(program)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("program", PROGRAMS)
def test_compiled_example_allocates_nothing_on_a_models_word(run, program, tmp_path):
    model = onnx.load(tmp_path / "sample.onnx")
    model.graph.initializer[0].dims[:] = [1 << 36]
    onnx.save(model, tmp_path / "sample.onnx")
    assert run("prlimit", f"--as={4 << 30}", program).returncode >= 0


@pytest.mark.parametrize("name", SCRIPTS)
def test_python_example(run, name):
    done = run(sys.executable, "-B", "-c", SCRIPTS[name])
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_transcript(run, name):
    follow(TRANSCRIPTS[name], run)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_reference_names_every_public_header():
    reference = (ROOT / "docs/api.md").read_text()
    headers = [header.name for header in (ROOT / "include/onnxmap").glob("*.h*")]
    assert headers
    assert [name for name in headers if f"`{name}`" not in reference] == []


def test_the_commands_reference_is_current(command):
    script = ROOT / "scripts/make_command_reference.py"
    reference = (ROOT / "docs/command-reference.md").read_text()
    assert subprocess.check_output([sys.executable, script], text=True) == reference

    verbs = re.findall(r"^  (\w+)  ", command("--help"), re.MULTILINE)
    flags = {flag for verb in verbs for flag in re.findall(r"--[\w-]+", command(verb, "--help"))}
    assert "--inline" in flags
    assert flags - {"--help"} == set(re.findall(r"^\| `(--[\w-]+)", reference, re.MULTILINE))
