if(NOT ONNXMAP_BUILD_PYTHON)
  return()
endif()

onnxmap_add_pytest(python)
set_tests_properties(python PROPERTIES COST 100 ENVIRONMENT
  "PYTHONPATH=${PROJECT_BINARY_DIR}/python;PYTEST_ADDOPTS=--ignore=${CMAKE_CURRENT_SOURCE_DIR}/wheel")

if(ONNXMAP_TEST_INTEGRATIONS)
  add_subdirectory(wheel)
endif()
