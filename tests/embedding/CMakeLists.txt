# The sizes are those of a static release build by GCC for x86-64.
if(NOT CMAKE_BUILD_TYPE STREQUAL "Release" OR BUILD_SHARED_LIBS
   OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  return()
endif()

# Built as a consumer would: with no flag but those that the target gives.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md)
file(READ ${PROJECT_SOURCE_DIR}/README.md readme)
string(REGEX MATCH "```cpp\n([^`]*)```" found "${readme}")
set(example "${CMAKE_MATCH_1}")
file(CONFIGURE OUTPUT readme_example.cpp CONTENT "@example@" @ONLY)
add_executable(embedded_readme_example ${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp)
add_executable(embedded_list_tensors ${PROJECT_SOURCE_DIR}/examples/list_tensors.c)
foreach(program IN ITEMS embedded_readme_example embedded_list_tensors)
  target_link_libraries(${program} PRIVATE onnxmap::onnxmap)
  set_target_properties(${program} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()

onnxmap_add_pytest(embedding)
set_tests_properties(embedding PROPERTIES ENVIRONMENT
  "CXX=${CMAKE_CXX_COMPILER};README_EXAMPLE=${CMAKE_CURRENT_BINARY_DIR}/readme_example.cpp")
