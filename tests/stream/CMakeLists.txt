onnxmap_find_boost(COMPONENTS iostreams)
onnxmap_add_gtest(stream_tests onnxmap::stream Boost::iostreams)
