"""Counts instructions on contrived files of two sizes. Unlike time, the count is repeatable."""

import os
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[1] / "safety/contrived_test.cpp"
CASES = re.findall(r"^TEST\(Contrived, (\w+)\)", SOURCE.read_text(), re.M)
assert CASES


def instructions(case, size):
    counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    done = subprocess.run(
        [*counter, "safety_tests", f"--gtest_filter={case}"],
        env=os.environ | {"ONNXMAP_CONTRIVED_SIZE": str(size)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "[  PASSED  ] 1 test" in done.stdout
    return int(re.search(r"I +refs: +([\d,]+)", done.stderr)[1].replace(",", ""))


def grows_in_step(case):
    return instructions(case, 2500) < 13 * instructions(case, 250)


@pytest.mark.parametrize("case", CASES)
def test_ten_times_the_file_is_about_ten_times_the_work(case):
    assert grows_in_step(f"Contrived.{case}")


def test_a_quadratic_reader_is_caught():
    assert not grows_in_step("Careless.WalksToEachNodeFromTheFirst")
