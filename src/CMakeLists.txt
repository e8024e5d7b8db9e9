# The core: it links to nothing but the standard library.
find_package(Boost 1.74 REQUIRED CONFIG)
onnxmap_add_library(onnxmap base io wire schema views)
target_include_directories(onnxmap SYSTEM PRIVATE
  $<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(onnxmap PRIVATE ONNXMAP_VERSION="${PROJECT_VERSION}")

# A layer with a CMakeLists.txt of its own adds itself to the core or defines its own target.
foreach(layer IN ITEMS tensor digest check write stream report extract diff c cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()
