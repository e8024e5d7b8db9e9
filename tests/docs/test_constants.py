"""The C interface passes numbers through unchanged, so each must equal its C++ namesake."""

import re

from blocks import ROOT

PREFIXES = {
    "ErrorCode": "ERROR",
    "MessageType": "MESSAGE",
    "FieldType": "FIELD",
    "DataType": "DATA",
    "AttributeType": "ATTRIBUTE",
    "Storage": "STORAGE",
    "FindingCode": "FINDING",
    "Severity": "SEVERITY",
    "Verify": "VERIFY",
    "Loading": "LOADING",
    "Links": "LINKS",
    "DirectIo": "DIRECT_IO",
    "WeightOrder": "WEIGHT_ORDER",
}
HEADERS = ROOT / "include/onnxmap"


def test_each_enumerator_has_its_constant():
    cpp = re.sub("//.*", "", "".join(path.read_text() for path in HEADERS.glob("*.hpp")))
    expected = {"OK": 0}
    for enum, prefix in PREFIXES.items():
        (body,) = re.findall(rf"enum class {enum} : [\w:]+ {{(.*?)}}", cpp, re.S)
        number = -1
        for name, given in re.findall(r"(\w+)(?: = (\d+))?", body):
            number = int(given) if given else number + 1
            expected[f"{prefix}_{name.upper()}"] = number
    constants = re.findall(r"ONNXMAP_(\w+) = (\d+)", (HEADERS / "constants.h").read_text())
    assert {name: int(number) for name, number in constants} == expected
