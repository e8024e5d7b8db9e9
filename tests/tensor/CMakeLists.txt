set(fixtures ${CMAKE_CURRENT_BINARY_DIR}/fixtures)
add_custom_command(OUTPUT ${fixtures}/slices.txt
  COMMAND ${ONNXMAP_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/make_fixtures.py ${fixtures}
  DEPENDS make_fixtures.py)

onnxmap_add_gtest(tensor_test)
target_sources(tensor_test PRIVATE ${fixtures}/slices.txt)
target_compile_definitions(tensor_test PRIVATE TENSOR_FIXTURES="${fixtures}")
