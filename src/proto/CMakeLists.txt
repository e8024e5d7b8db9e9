# onnxmap::proto, and onnxmap::dropin over it. Neither needs more than the core does.
find_package(Threads REQUIRED)
onnxmap_add_library(proto . platform)
target_include_directories(onnxmap-proto PRIVATE . ${PROJECT_SOURCE_DIR}/generated)
target_link_libraries(onnxmap-proto PRIVATE onnxmap::onnxmap Threads::Threads)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # Lets it inline what it also exports.
  target_compile_options(onnxmap-proto PRIVATE -fno-semantic-interposition)
endif()
# A new field changes the size of a class, so a program fits only the release it was built with.
set_target_properties(onnxmap-proto PROPERTIES
  INTERFACE_COMPILE_FEATURES cxx_std_11 SOVERSION ${PROJECT_VERSION})

add_library(onnxmap-dropin INTERFACE)
add_library(onnxmap::dropin ALIAS onnxmap-dropin)
set_target_properties(onnxmap-dropin PROPERTIES EXPORT_NAME dropin ONNXMAP_INCLUDE_FOLDER onnxmap/dropin)
target_include_directories(onnxmap-dropin INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/onnxmap/dropin>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/onnxmap/dropin>)
target_link_libraries(onnxmap-dropin INTERFACE onnxmap::proto)

if(ONNXMAP_BUILD_PROTO)
  set_property(GLOBAL APPEND PROPERTY ONNXMAP_HEADER_LIBRARIES onnxmap-dropin)
else()
  # Still there for a host project that links to it, but neither built by default nor installed.
  set_target_properties(onnxmap-proto PROPERTIES EXCLUDE_FROM_ALL ON)
  get_property(libraries GLOBAL PROPERTY ONNXMAP_LIBRARIES)
  list(REMOVE_ITEM libraries onnxmap-proto)
  set_property(GLOBAL PROPERTY ONNXMAP_LIBRARIES ${libraries})
endif()
