onnxmap_add_gtest(c_test)
target_sources(c_test PRIVATE from_c.c)
