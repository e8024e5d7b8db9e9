find_package(benchmark REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)

# Each contender is a translation unit of its own, so that none uses up another's inlining.
add_library(bench_peers STATIC peers/ours.cpp peers/protozero_loop.cpp)
add_library(bench_classes STATIC peers/dropin.cpp peers/libprotobuf.cpp)
foreach(library IN ITEMS bench_peers bench_classes)
  onnxmap_configure(${library})
  set_target_properties(${library} PROPERTIES ONNXMAP_HOT_LOOPS ON)
  target_include_directories(${library} PUBLIC .)
  target_link_libraries(${library} PUBLIC onnxmap::onnxmap)
endforeach()
target_include_directories(bench_peers SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_link_libraries(bench_classes PRIVATE onnxmap::proto onnx_reference)

add_library(bench_contest OBJECT)
onnxmap_configure(bench_contest)
onnxmap_add_folders(bench_contest contest)
target_link_libraries(bench_contest PUBLIC bench_peers benchmark::benchmark)

# `heap` replaces operator new, which would slow the peers, so it is a program of its own.
foreach(program IN ITEMS suite heap)
  add_executable(bench_${program})
  onnxmap_configure(bench_${program})
  onnxmap_add_folders(bench_${program} ${program})
endforeach()
set_target_properties(bench_suite PROPERTIES ONNXMAP_HOT_LOOPS ON)
target_link_libraries(bench_suite PRIVATE bench_contest bench_classes onnxmap::stream)
target_link_libraries(bench_heap PRIVATE bench_peers benchmark::benchmark)
add_subdirectory(current)

# Not a timing: on tiny workloads, every contender runs and all digests agree.
set(tiny_workloads ${CMAKE_CURRENT_BINARY_DIR}/tiny)
add_test(NAME bench.workloads
  COMMAND ${ONNXMAP_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/make_workloads.py ${tiny_workloads} --shrink 100)
add_test(NAME bench.digests_agree COMMAND bench_suite --benchmark_min_time=0 --benchmark_filter=-minilm|kokoro|piper)
set_tests_properties(bench.workloads PROPERTIES LABELS slow FIXTURES_SETUP workloads)
set_tests_properties(bench.digests_agree PROPERTIES
  LABELS slow FIXTURES_REQUIRED workloads ENVIRONMENT ONNXMAP_WORKLOADS=${tiny_workloads})
