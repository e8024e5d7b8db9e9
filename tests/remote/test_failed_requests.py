"""Each request of each verb fails in turn. The verb gives its usual result, or that error."""

import itertools
import shutil

import pytest
from support.every_storage import files_of_a_model

VERBS = [
    "info URL",
    "info URL --html page.html --stats",
    "nodes URL",
    "tensors URL --hash",
    "tensors URL --stats",
    "dump URL --data",
    "dump URL --data --json",
    "check URL --finite",
    "diff URL ../model.onnx",
    "diff ../other/model.onnx URL --weights-only",
    "extract URL out.safetensors",
    "repack URL out.onnx --inline --deduplicate",
    "repack URL out.onnx --external out.data",
    "repack URL out.onnx --without-weights",
    "repack ../other/model.onnx out.onnx --inline --weights URL",
    "cut URL out.onnx --output varints_out --output external_out --inline",
]


@pytest.mark.parametrize("verb", VERBS)
def test_a_verb_gives_its_result_or_the_error(command, server, save, tmp_path, verb):
    for folder, changed in (("", False), ("other/", True)):
        for name, content in files_of_a_model(changed).items():
            save(content, folder + name)
    arguments = verb.replace("URL", f"{server.url}/model.onnx").split()

    def run(failing):
        output = tmp_path / "output"
        shutil.rmtree(output, ignore_errors=True)
        output.mkdir()
        server.log.clear()
        server.script = lambda each: each.number == failing and each.answer(403)
        done = command.run(*arguments, cwd=output)
        return done, {file.name: file.read_bytes() for file in output.iterdir()}

    usual, usual_files = run(None)
    assert usual.returncode == (1 if verb.startswith("diff ../other") else 0), usual.stderr
    for failing in itertools.count():
        done, files = run(failing)
        if failing >= len(server.log):
            break
        if (done.returncode, done.stdout, files) == (usual.returncode, usual.stdout, usual_files):
            continue
        assert done.returncode == (2 if verb.startswith("diff") else 1), (failing, done.stderr)
        assert not files
        if verb.startswith("check"):
            assert b"403" in done.stdout + done.stderr
        else:
            assert b"403" in done.stderr
            assert usual.stdout.startswith(done.stdout)
    assert failing > 0
