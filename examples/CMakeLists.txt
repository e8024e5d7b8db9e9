# Builds by itself against an installed onnxmap, and as part of the tests.
cmake_minimum_required(VERSION 3.22)
project(onnxmap_examples C CXX)

option(EXAMPLES_WITH_INTEGRATIONS "Build those that need ONNX Runtime, MPI or OpenCL, where found" ON)
set(ONNXMAP_ONNXRUNTIME "" CACHE PATH "The folder with ONNX Runtime's include and lib folders")

if(NOT TARGET onnxmap::onnxmap)
  find_package(onnxmap REQUIRED)
endif()

function(add_example source)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE onnxmap::onnxmap ${ARGN})
endfunction()

add_example(list_tensors.c)
add_example(mlp.cpp)
if(NOT EXAMPLES_WITH_INTEGRATIONS)
  return()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS CXX)
if(MPI_FOUND)
  add_example(tensor_parallel.cpp MPI::MPI_CXX)
endif()

find_package(OpenCL)
if(OpenCL_FOUND)
  add_example(opencl_upload.cpp OpenCL::OpenCL)
endif()

find_library(ort_library onnxruntime HINTS ${ONNXMAP_ONNXRUNTIME}/lib NO_CACHE)
find_path(ort_headers onnxruntime_cxx_api.h HINTS ${ONNXMAP_ONNXRUNTIME}/include
  PATH_SUFFIXES onnxruntime onnxruntime/core/session NO_CACHE)
if(ort_library AND ort_headers)
  add_example(ort_session.cpp ${ort_library})
  target_include_directories(ort_session SYSTEM PRIVATE ${ort_headers})
  # conda-forge's build needs the newer libstdc++ that lies beside it. The linker sees only the
  # compiler's own, but the run path leads to the right one.
  target_link_options(ort_session PRIVATE LINKER:--allow-shlib-undefined)
else()
  message(STATUS "ONNX Runtime was not found, so ort_session is left out. Set ONNXMAP_ONNXRUNTIME.")
endif()
