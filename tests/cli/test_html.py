"""What `info --html` refuses. tests/pictures has the page itself."""

import pytest


@pytest.mark.parametrize("options", ["--stats", "--html out.html --json", "--html -"])
def test_wrong_usage(command, save, make_model, tmp_path, options):
    message = command.error("info", save(make_model()), *options.split(), code=2, cwd=tmp_path)
    assert "--html" in message


def test_it_needs_a_plain_file(command, tmp_path):
    assert "empty" in command.error("info", "-", "--html", tmp_path / "out.html", input=b"")


def test_it_overwrites_no_part_of_any_model(command, save, make_model, make_external):
    data = save(b"abcd", "data.bin")
    path = save(make_model(initializer=[make_external("w", 4, "data.bin")]))
    for output in path, data, save(make_model(), "other.onnx"):
        before = output.read_bytes()
        assert "choose another name" in command.error("info", path, "--html", output)
        assert output.read_bytes() == before
