find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS iostreams)
onnxmap_add_gtest(stream_tests onnxmap::stream Boost::iostreams)
