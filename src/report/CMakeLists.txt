if(NOT ONNXMAP_BUILD_TOOLS)
  return()
endif()

find_package(fmt 8 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(RapidJSON REQUIRED)

onnxmap_add_library(report .)
target_include_directories(onnxmap-report SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(onnxmap-report
  PUBLIC onnxmap::onnxmap onnxmap::stream
  PRIVATE onnxmap::digest OpenSSL::Crypto $<BUILD_INTERFACE:fmt::fmt-header-only>)
