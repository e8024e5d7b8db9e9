# A project that takes onnxmap by the ROUTE given.
cmake_minimum_required(VERSION 3.22)
project(host ${LANGUAGES})

if(ROUTE STREQUAL "find_package")
  find_package(onnxmap 2 REQUIRED)
elseif(ROUTE STREQUAL "add_subdirectory")
  # Where FetchContent puts things, so that one build can reuse another's objects.
  add_subdirectory(${PROJECT_BINARY_DIR}/_deps/onnxmap-src _deps/onnxmap-build)
else()
  include(FetchContent)
  FetchContent_Declare(onnxmap GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(onnxmap)
endif()

add_executable(from_c ../../../examples/list_tensors.c)
target_link_libraries(from_c PRIVATE onnxmap::onnxmap)
if(CXX IN_LIST LANGUAGES)
  add_executable(from_cpp ../consumer/main.cpp)
  target_link_libraries(from_cpp PRIVATE onnxmap::onnxmap)
endif()
