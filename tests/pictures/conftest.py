import shutil

import pytest
from support.browser import Browser
from support.needs import lacking


@pytest.fixture(scope="session")
def hostile_names():
    """Each would be markup, or an escape, somewhere."""
    return [
        "</script><script>window.injected=1</script>",
        "<!--<script>",
        '"><img src=x onerror=window.injected=1>',
        "' onmouseover='window.injected=1",
        '"]; injected [URL="javascript:1',
        "&lt;b&gt; &#60; &amp",
        "<b>{a|b} {data} {0}</b>",
        "__proto__",
        "ends in a backslash \\",
        r"\N \G \l",
        "two\nlines\x00\x1b[31m\u202e",
        "é 模型 🙂",
    ]


@pytest.fixture(scope="session")
def as_printed():
    """A name as the manual says that it is shown."""

    def printed(name):
        return "".join(
            character
            if character.isprintable()
            else "".join(f"\\x{b:02x}" for b in character.encode())
            for character in name.replace("\\", "\\\\")
        )

    return printed


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    if not shutil.which("chromium"):
        lacking("Chromium is not installed")
    with Browser(tmp_path_factory.mktemp("profile")) as running:
        yield running
