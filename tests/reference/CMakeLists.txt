find_path(ONNXMAP_ONNX_TEST_DATA node/test_abs/model.onnx
  PATHS /usr/share/libonnx-testdata/data DOC "ONNX's backend/test/data folder")

onnxmap_add_gtest(reference_tests onnx_reference)
target_compile_definitions(reference_tests PRIVATE ONNX_TEST_DATA="${ONNXMAP_ONNX_TEST_DATA}")
onnxmap_add_pytest(reference_tables)

# Prints the element-type table for test_element_types.py.
add_executable(print_element_types tools/print_element_types.cpp)
onnxmap_configure(print_element_types)
target_include_directories(print_element_types PRIVATE ${ONNXMAP_PRIVATE_INCLUDES})
target_link_libraries(print_element_types PRIVATE onnxmap::onnxmap)
