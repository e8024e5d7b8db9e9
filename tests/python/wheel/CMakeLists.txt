onnxmap_add_pytest(python.wheel)
set_tests_properties(python.wheel PROPERTIES LABELS slow ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/python;ONNXMAP_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}")
