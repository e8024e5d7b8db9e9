# Other people's loaders, as they are, on libprotobuf and on the drop-in. scripts/hosts and
# scripts/onnx_suite download them into SOURCES and build this.
#
# A host's own files are not optimized, on either side. Protoc's classes and onnxmap are.
cmake_minimum_required(VERSION 3.22)
project(hosts C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)  # So that a change to the drop-in's headers is seen.
add_compile_options(-w)

find_package(onnxmap REQUIRED COMPONENTS dropin)
find_package(Protobuf REQUIRED)
set(sides libprotobuf dropin)

# Defines `target` as protoc's classes for the schemas, which lie under `folder`.
function(add_protoc_classes target folder)
  set(out ${CMAKE_CURRENT_BINARY_DIR}/${target})
  set(schemas "")
  set(sources "")
  foreach(schema IN LISTS ARGN)
    file(READ ${folder}/${schema}.proto text)
    string(REPLACE "option optimize_for = LITE_RUNTIME;" "" text "${text}")
    file(CONFIGURE OUTPUT ${out}/${schema}.proto CONTENT "${text}" @ONLY)
    list(APPEND schemas ${out}/${schema}.proto)
    list(APPEND sources ${out}/${schema}.pb.cc)
  endforeach()
  add_custom_command(OUTPUT ${sources} DEPENDS ${schemas}
    COMMAND protobuf::protoc --proto_path=${out} --cpp_out=${out} ${schemas})
  add_library(${target} STATIC ${sources})
  target_compile_options(${target} PRIVATE -O2 -DNDEBUG)
  target_include_directories(${target} PUBLIC ${out})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
endfunction()

# The setting holds for a whole program, so one more file with it spares building a host again.
add_library(unaligned OBJECT unaligned.cpp)
target_compile_definitions(unaligned PRIVATE ONNXMAP_UNALIGNED_WEIGHTS)
target_link_libraries(unaligned PRIVATE onnxmap::dropin)

# Links NAME_libprotobuf, NAME_dropin and NAME_unaligned from the objects NAME_on_SIDE.
function(link_host name)
  foreach(side IN LISTS sides ITEMS unaligned)
    string(REPLACE unaligned dropin built ${side})
    add_executable(${name}_${side} $<$<STREQUAL:${side},unaligned>:$<TARGET_OBJECTS:unaligned>>)
    target_link_libraries(${name}_${side} PRIVATE ${name}_on_${built})
  endforeach()
  add_custom_target(${name} DEPENDS ${name}_libprotobuf ${name}_dropin ${name}_unaligned meter)
endfunction()

add_library(meter MODULE meter.c)
target_compile_options(meter PRIVATE -O2)

foreach(host IN ITEMS onnx onnxoptimizer opencv onnxruntime)
  if(EXISTS ${SOURCES}/${host})
    include(${host}.cmake)
  endif()
endforeach()
