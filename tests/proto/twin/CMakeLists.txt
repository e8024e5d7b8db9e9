# One program, compiled on libprotobuf and on the drop-in. Tests and the fuzzer link to both.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS list_schema.py)
execute_process(COMMAND ${ONNXMAP_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/list_schema.py
  OUTPUT_VARIABLE schema COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT schema.inc CONTENT "${schema}")

function(onnxmap_add_twin name classes space)
  add_library(twin_${name} STATIC program.cpp)
  onnxmap_configure(twin_${name})
  target_compile_options(twin_${name} PRIVATE -O0)
  target_compile_definitions(twin_${name} PRIVATE TWIN=twin_${name} TWIN_CALLS=on_${name}
    ONNX_NAMESPACE=${space})
  target_include_directories(twin_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(twin_${name} PRIVATE ${classes})
endfunction()

onnxmap_add_twin(dropin onnxmap::dropin onnx_on_dropin)
onnxmap_add_twin(libprotobuf onnx_reference onnx)
# The same source needs linting once.
set_target_properties(twin_libprotobuf PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
