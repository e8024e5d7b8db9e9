onnxmap_add_gtest(digest_test onnxmap::tools)
