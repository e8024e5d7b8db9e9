"""The element-type table, against what `onnx` does with each type."""

import subprocess

import numpy as np
from onnx import TensorProto, helper, numpy_helper


def test_the_table_agrees_with_onnx():
    printed = subprocess.check_output(["print_element_types"], text=True)
    rows = [line.split() for line in printed.splitlines()]
    assert {int(row[0]) for row in rows} == set(helper.get_all_tensor_dtypes())

    for number, kind, bits, field, entry_bits in rows:
        data_type = int(number)
        dtype = helper.tensor_dtype_to_np_dtype(data_type)
        assert dtype.name.replace("bfloat", "float").startswith(kind), dtype
        assert helper.tensor_dtype_to_field(data_type) == field, dtype
        if data_type != TensorProto.STRING:
            eight = np.ones(8, dtype)
            assert len(numpy_helper.from_array(eight).raw_data) == int(bits), dtype
            entries = getattr(helper.make_tensor("t", data_type, [8], eight), field)
            assert len(entries) * int(entry_bits) == 8 * int(bits), dtype
