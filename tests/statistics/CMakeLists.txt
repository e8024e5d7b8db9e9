onnxmap_add_gtest(statistics_test onnxmap::tools)
