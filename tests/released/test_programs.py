"""The programs in the last release's manual, against today's library."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from docs.blocks import blocks
from releases import HERE, LAST, unpack_sources

COMPONENTS = "stream;tools;remote;dropin"


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    return unpack_sources(LAST, tmp_path_factory.mktemp("sources"))


def rewritten(language, sources):
    """The release's blocks, but for those that tests/docs runs because today's manual has them."""
    then, now = blocks(language, sources), blocks(language).values()
    assert then
    return {name: text for name, text in then.items() if text not in now}


@pytest.fixture
def new_reader(sources, tmp_path_factory):
    """Gives a function that runs commands in a fresh folder that holds the sample."""

    def start():
        folder = tmp_path_factory.mktemp("reader")
        sample = Path(shutil.copy(sources / "examples/sample.onnx", folder))
        (folder / "examples").symlink_to(sources / "examples")

        def run(*command):
            with sample.open("rb") as piped:
                return output_of(*command, cwd=folder, stdin=piped, timeout=60)

        return run

    return start


def test_compiled_programs(sources, new_reader, tmp_path_factory):
    prefix, manual, build = map(tmp_path_factory.mktemp, ["prefix", "manual", "build"])
    # All those in C count, since they are built with the release's own headers.
    for language, texts in ("c", blocks("c", sources)), ("cpp", rewritten("cpp", sources)):
        for name, text in texts.items():
            (manual / f"{name}-{language}.{language}").write_text(text)
    variables = {
        "CMAKE_PREFIX_PATH": prefix,
        "COMPONENTS": COMPONENTS,
        "RELEASE": sources,
        "BLOCKS": manual,
    }
    definitions = [f"-D{key}={value}" for key, value in variables.items()]
    output_of("cmake", "--install", os.environ["BUILD_FOLDER"], "--prefix", prefix)
    output_of("cmake", "-S", HERE / "programs", "-B", build, *definitions)
    output_of("cmake", "--build", build, "--parallel", 1)

    programs = [build / source.stem for source in manual.iterdir()]
    assert programs
    for program in programs:
        new_reader()(program)


def test_python(sources, new_reader):
    for script in rewritten("python", sources).values():
        new_reader()(sys.executable, "-B", "-c", script)


def test_commands(sources, new_reader):
    """They must succeed. What they print for people may change."""
    transcripts = [t for t in blocks("console", sources).values() if t.startswith("$ onnxmap ")]
    assert transcripts
    for transcript in transcripts:
        run = new_reader()
        for command in re.findall(r"^\$ (.*)", transcript, re.MULTILINE):
            run("bash", "-o", "pipefail", "-c", command)
