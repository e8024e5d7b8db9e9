"""The past releases. Each is a folder here, which `record.py` wrote."""

import subprocess
from pathlib import Path

import pytest
from support.needs import lacking

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
RELEASES = sorted(
    (commit.parent for commit in HERE.glob("*/commit")),
    key=lambda release: [int(part) for part in release.name.split(".")],
)
LAST = RELEASES[-1]

every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def unpack_sources(release, folder):
    """Takes the release's tree from git's history."""
    commit = (release / "commit").read_text().strip()
    archive = subprocess.run(["git", "-C", ROOT, "archive", commit], capture_output=True)
    if archive.returncode != 0:
        lacking(f"this copy of the sources lacks commit {commit}, which is release {release.name}")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return folder
