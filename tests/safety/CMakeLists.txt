find_package(Threads REQUIRED)
onnxmap_add_gtest(safety_tests Threads::Threads)

# Built on request, with the `threads` preset.
add_executable(shared_by_threads EXCLUDE_FROM_ALL threads/main.cpp)
onnxmap_configure(shared_by_threads)
target_include_directories(shared_by_threads PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(shared_by_threads PRIVATE onnxmap::onnxmap Threads::Threads)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING AND NOT ONNXMAP_PORTABLE)
  add_executable(changing_files stress/main.cpp)
  onnxmap_configure(changing_files)
  target_include_directories(changing_files PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(changing_files PRIVATE onnxmap::onnxmap Threads::Threads)
  add_test(NAME changing_files COMMAND changing_files 500)
endif()
