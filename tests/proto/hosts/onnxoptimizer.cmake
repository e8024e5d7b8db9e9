# The optimizer's own command, over the ONNX of onnx.cmake.
set(root ${SOURCES}/onnxoptimizer)
file(GLOB sources ${root}/onnxoptimizer/*.cc ${root}/onnxoptimizer/passes/*.cc)
list(FILTER sources EXCLUDE REGEX cpp2py)
foreach(side IN LISTS sides)
  add_library(optimizer_on_${side} OBJECT ${sources} ${root}/examples/onnx_optimizer_exec.cpp)
  target_include_directories(optimizer_on_${side} PRIVATE ${root})
  target_compile_options(optimizer_on_${side} PRIVATE -include numeric)  # Its own ONNX brought that.
  target_link_libraries(optimizer_on_${side} PUBLIC onnx_on_${side})
endforeach()
link_host(optimizer)
