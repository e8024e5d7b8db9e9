# The programs in the folder BLOCKS, against an installed onnxmap of today.
cmake_minimum_required(VERSION 3.22)
project(released C CXX)

find_package(onnxmap REQUIRED COMPONENTS ${COMPONENTS})
list(TRANSFORM COMPONENTS PREPEND onnxmap::)

file(GLOB blocks ${BLOCKS}/*)
foreach(block IN LISTS blocks)
  get_filename_component(name ${block} NAME_WE)
  add_executable(${name} ${block})
  target_link_libraries(${name} PRIVATE ${COMPONENTS})
  # C is kept as a binary, so its programs see the headers of the release in RELEASE.
  target_include_directories(${name} BEFORE PRIVATE $<$<COMPILE_LANGUAGE:C>:${RELEASE}/include>)
endforeach()
