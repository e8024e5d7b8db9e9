cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

find_package(onnxmap 1 REQUIRED)  # As the manual of release 1.1 has it.
get_directory_property(imported IMPORTED_TARGETS)
if(NOT imported STREQUAL "onnxmap::onnxmap;onnxmap::reader")
  message(FATAL_ERROR "The core alone brought in ${imported}")
endif()
add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE onnxmap::onnxmap)

# Every installed header in one file, built as a runtime without exceptions or RTTI would.
get_target_property(include_dir onnxmap::onnxmap INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB headers RELATIVE ${include_dir} ${include_dir}/onnxmap/*.hpp ${include_dir}/onnxmap/*.h)
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
file(WRITE ${PROJECT_BINARY_DIR}/every_header.hpp ${headers})
target_compile_options(consumer PRIVATE
  -fno-exceptions -fno-rtti -include ${PROJECT_BINARY_DIR}/every_header.hpp)

separate_arguments(COMPONENTS)
find_package(onnxmap REQUIRED COMPONENTS ${COMPONENTS})
list(TRANSFORM COMPONENTS PREPEND onnxmap::)
target_link_libraries(consumer PRIVATE ${COMPONENTS})

find_package(onnxmap QUIET COMPONENTS nonesuch)
if(onnxmap_FOUND)
  message(FATAL_ERROR "A component that does not exist was found")
endif()
