# The same contest against upb and a current libprotobuf, which cannot share a process with the
# system's. Built on request, where `scripts/setup peers` has put them.
set(prefix ${PROJECT_SOURCE_DIR}/build/toolchains/protobuf)
if(NOT EXISTS ${prefix}/installed.txt)
  return()
endif()
enable_language(C)

set(made ${CMAKE_CURRENT_BINARY_DIR}/onnx/onnx-ml)
set(made_sources ${made}.pb.cc ${made}.upb_minitable.c)
add_custom_command(OUTPUT ${made_sources}
  COMMAND ${prefix}/bin/protoc --proto_path=${reference_dir} --cpp_out=.
    --plugin=${prefix}/bin/protoc-gen-upb --upb_out=.
    --plugin=${prefix}/bin/protoc-gen-upb_minitable --upb_minitable_out=.
    ${reference_dir}/onnx/onnx-ml.proto
  DEPENDS ${reference_dir}/onnx/onnx-ml.proto ${prefix}/installed.txt)
add_custom_target(current_sources DEPENDS ${made_sources})
add_library(current_onnx STATIC EXCLUDE_FROM_ALL ${made_sources})
add_dependencies(current_onnx current_sources)
set_target_properties(current_onnx PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_compile_features(current_onnx PUBLIC cxx_std_20)
target_include_directories(current_onnx SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR} ${prefix}/include)
file(GLOB abseil ${prefix}/lib/libabsl_*.so)
target_link_libraries(current_onnx PUBLIC ${prefix}/lib/libprotobuf.so ${prefix}/lib/libupb.a
  ${prefix}/lib/libutf8_range.so ${abseil} ${prefix}/lib/libstdc++.so)
target_link_options(current_onnx PUBLIC LINKER:--as-needed)

add_executable(bench_current EXCLUDE_FROM_ALL upb.cpp ../peers/dropin.cpp ../peers/libprotobuf.cpp)
onnxmap_configure(bench_current)
target_link_libraries(bench_current PRIVATE current_onnx bench_contest onnxmap::proto)
