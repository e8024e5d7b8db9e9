"""Building and running programs outside the checkout."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
BARE = "-fno-exceptions -fno-rtti"
COMPILERS = {"gcc": ("gcc", "g++"), "clang": ("clang-19", "clang++-19")}
EMBEDDINGS = [
    ("FetchContent", "shared", "gcc", BARE),
    ("add_subdirectory", "static", "gcc", BARE),
    ("FetchContent", "static", "clang", ""),
    ("add_subdirectory", "shared", "clang", ""),
]


def output_of(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def require_working(from_c, from_cpp=None):
    sample = ROOT / "examples/sample.onnx"
    assert "fc1.weight FLOAT [32, 16] 2048 bytes" in output_of(from_c, sample)
    if from_cpp:
        output_of(from_cpp, sample)


class Hosts:
    """Builds projects that use onnxmap. Those with the same compiler and flags share a folder, and
    so compile the library once between them."""

    def __init__(self, folder):
        self.folder = folder
        self.prefixes = {}

    def installed(self, linkage, compiler):
        """The prefix from the row of `EMBEDDINGS` with these two, built on first need."""
        if (linkage, compiler) not in self.prefixes:
            (row,) = (row for row in EMBEDDINGS if row[1:3] == (linkage, compiler))
            self.prefixes[linkage, compiler] = self.embed(*row)
        return self.prefixes[linkage, compiler]

    def build(self, name, compiler, flags, **variables):
        folder = self.folder / name
        c_compiler, cpp_compiler = COMPILERS[compiler]
        variables = {
            "LANGUAGES": "C;CXX",
            "CMAKE_C_COMPILER": c_compiler,
            "CMAKE_CXX_COMPILER": cpp_compiler,
            "CMAKE_CXX_FLAGS": flags,
            "CMAKE_EXPORT_COMPILE_COMMANDS": "ON",
        } | variables
        definitions = [f"-D{key}={value}" for key, value in variables.items()]
        output_of("cmake", "-GNinja", "-S", ROOT / "tests/package/host", "-B", folder, *definitions)
        output_of("cmake", "--build", folder, "--parallel", 2)
        require_working(folder / "from_c", "CXX" in variables["LANGUAGES"] and folder / "from_cpp")

        for entry in json.loads((folder / "compile_commands.json").read_text()):
            if "/from_c" in entry["command"]:
                options = {word for word in entry["command"].split() if word.startswith("-")}
                inherited = {word for word in options if not word.startswith(("-I", "-isystem"))}
                assert inherited <= {"-o", "-c", "-std=gnu++20", *flags.split()}
        return folder

    def embed(self, route, linkage, compiler, flags):
        """Builds a host around the library's sources, and gives a prefix installed from that."""
        if not (ROOT / ".git").exists():
            pytest.skip("this copy of the sources is not a git checkout")
        if route == "add_subdirectory" and not (self.folder / compiler).exists():
            self.embed("FetchContent", linkage, compiler, flags)
        folder = self.build(
            compiler,
            compiler,
            flags,
            ROUTE=route,
            URL=ROOT.as_uri(),
            COMMIT=output_of("git", "rev-parse", "HEAD", cwd=ROOT).strip(),
            BUILD_SHARED_LIBS=linkage == "shared",
            ONNXMAP_INSTALL="ON",
        )
        targets = output_of("ninja", "-C", folder, "-t", "targets", "all").splitlines()
        linked = {line.split("_LINKER__")[1].rstrip("_") for line in targets if "_LINKER__" in line}
        only_if_linked = {"onnxmap-proto", "onnxmap-reader"}
        assert linked == {"from_c", "from_cpp", "onnxmap"} | only_if_linked
        assert not [path for name in only_if_linked for path in folder.rglob(f"lib{name}*")]
        assert "CMAKE_BUILD_TYPE:STRING=\n" in (folder / "CMakeCache.txt").read_text()

        for library in folder.rglob("libonnxmap.*"):
            library.unlink()  # Installing builds what is missing, as it must after scripts/run.
        output_of("cmake", "--install", folder, "--prefix", self.folder / "before the move")
        prefix = self.folder / f"{route}-{linkage}-{compiler}"
        shutil.move(self.folder / "before the move", prefix)
        return prefix
