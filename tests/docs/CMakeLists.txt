# The manual's examples need the Python package, which a sanitized build lacks.
if(NOT ONNXMAP_BUILD_PYTHON)
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/*.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} blocks.py)
execute_process(
  COMMAND ${ONNXMAP_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/blocks.py ${CMAKE_CURRENT_BINARY_DIR}/sources
  OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)

get_property(libraries GLOBAL PROPERTY ONNXMAP_LIBRARIES)
foreach(source IN LISTS sources)
  if(source MATCHES "([^/]+)\\.(c|cpp)$")
    set(program manual-${CMAKE_MATCH_1}-${CMAKE_MATCH_2})
    add_executable(${program} ${source})
    set_target_properties(${program} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_compile_options(${program} PRIVATE -O0 -Wall -Wextra -Werror)
    target_link_libraries(${program} PRIVATE ${libraries})
  endif()
endforeach()

onnxmap_add_pytest(docs)
set_tests_properties(docs PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
