"""The man page and the completions, through the programs that read them, against `--help`."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

FOLDER = Path(os.environ["MANUAL_FOLDER"])

# Each script takes a completion file and a command line, and prints the candidates.
BASH = """source "$1"; read -ra COMP_WORDS <<<"$2."; COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
_onnxmap onnxmap "${COMP_WORDS[-1]%.}" "${COMP_WORDS[-2]}"; printf '%s\\n' "${COMPREPLY[@]}"
"""
FISH = "source $argv[1]; complete -C $argv[2] | cut -f1"
# zsh completes only on a terminal. This one inserts every candidate, then prints the line.
ZSH = """zmodload zsh/zpty; zpty shell zsh -fi
zpty -w shell "fpath=(${1:h} \\$fpath); autoload compinit; compinit -uD; bindkey -e"
zpty -w shell "zle -C all complete-word _generic; bindkey '^X' all; onnxmap() print -l BE''GIN \\$@"
zpty -w shell "zstyle ':completion:all:*' completer _all_matches _complete"
zpty -w shell "zstyle ':completion:all:*' insert true"
zpty -w shell "$2"$'\\x18'" ; print EN''D"
zpty -r shell output '*END*'
lines=(${(f)${${output##*BEGIN}//$'\\r'}}); typed=(${=:-$2.})
print -l -- ${lines[$#typed - 1,-2]}
"""
SHELLS = {
    "bash": ["bash", "-c", BASH, "bash", FOLDER / "onnxmap"],
    "zsh": ["zsh", "-fc", ZSH, "zsh", FOLDER / "_onnxmap"],
    "fish": ["fish", "--no-config", "-c", FISH, FOLDER / "onnxmap.fish"],
}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed; `scripts/test --all` installs it")


@pytest.fixture(scope="module")
def verbs():
    """Each verb's options, as the parser lists them."""
    names = re.findall(r"^  (\w+)  ", output_of("onnxmap", "--help").split("Verbs:")[1], re.M)
    assert "info" in names
    helps = {name: output_of("onnxmap", name, "--help") for name in names}
    return {name: set(re.findall(r"^  (?:-h,)?(--\S+)", helps[name], re.M)) for name in names}


def test_the_man_page_has_every_verb_and_option(verbs):
    needs("groff")
    page = output_of("groff", "-man", "-ww", "-Tascii", "-P-cbou", FOLDER / "onnxmap.1")
    sections = re.findall(r"^   onnxmap (\w+) (.*?)Examples:", page, re.M | re.S)
    found = {name: {"--help", *re.findall(r"^ {7}(--\S+)", text, re.M)} for name, text in sections}
    assert found == verbs


@pytest.mark.parametrize("shell", SHELLS)
def test_completion(verbs, shell, tmp_path):
    needs(shell)
    (tmp_path / "work/folder").mkdir(parents=True)
    (tmp_path / "work/file.onnx").touch()
    environment = os.environ | {"HOME": str(tmp_path), "TERM": "dumb"}

    def candidates(line):
        text = output_of(*SHELLS[shell], f"onnxmap {line}", cwd=tmp_path / "work", env=environment)
        return {word.rstrip("/=") for word in text.split()}

    assert candidates("") - {"--help", "--version"} == set(verbs)
    for verb in "dump", "repack":
        assert candidates(f"{verb} --") == verbs[verb]
    assert candidates("dump --format ") == {"text", "json"}
    assert candidates("info f") == {"file.onnx", "folder"}
    assert candidates("tensors file.onnx --base-folder f") == {"folder"}
