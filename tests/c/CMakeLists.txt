onnxmap_add_gtest(c_test)
target_sources(c_test PRIVATE from_c.c)
target_compile_definitions(c_test PRIVATE
  CONSTANTS_HEADER="${PROJECT_SOURCE_DIR}/include/onnxmap/constants.h")
