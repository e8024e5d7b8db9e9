if(NOT ONNXMAP_REMOTE)
  return()
endif()
find_package(Threads REQUIRED)

add_executable(read_by_threads main.cpp)
onnxmap_configure(read_by_threads)
onnxmap_optimize(read_by_threads -O0)
target_link_libraries(read_by_threads PRIVATE onnxmap::remote Threads::Threads)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  # Nothing else in this build needs the tools, so it compiles no more of them than it calls.
  find_package(fmt 8 REQUIRED)
  onnxmap_add_folders(read_by_threads
    ${PROJECT_SOURCE_DIR}/src/tools/statistics ${PROJECT_SOURCE_DIR}/src/tools/print)
  target_include_directories(read_by_threads PRIVATE ${ONNXMAP_PRIVATE_INCLUDES})
  target_link_libraries(read_by_threads PRIVATE fmt::fmt-header-only)
  target_link_options(read_by_threads PRIVATE LINKER:--gc-sections)
else()
  target_link_libraries(read_by_threads PRIVATE onnxmap::tools)
endif()

onnxmap_add_pytest(threads)
