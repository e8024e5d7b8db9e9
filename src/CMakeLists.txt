# The core links to nothing but the standard library. It is four large translation units, since
# each one that includes the views compiles much of them again.
onnxmap_find_boost()
find_package(Threads REQUIRED)
set(system files/platform/${ONNXMAP_SYSTEM})
onnxmap_make_unit(clients -O2 check write c weights/pairs.cpp reader/cpu/float_sums.cpp
  files/platform/pending_file.cpp ${system}/pending_file.cpp ${system}/permissions.cpp)
set(loops verify locate list_access records reflection walk lookup name_* copy *_decoder *_floats)
list(TRANSFORM loops REPLACE "(.+)" "reader/*/\\1.cpp")
onnxmap_make_unit(reading -O2 reader/cpu reader/wire ${loops})
onnxmap_make_unit(opening -Os reader/* files/platform ${system} files/io sources/ranges open weights load)
onnxmap_make_unit(parameters -O2 parameters)

onnxmap_add_library(onnxmap)
target_sources(onnxmap PRIVATE ${reading} ${opening} ${clients} ${parameters})

# What <onnxmap/onnxmap.hpp> declares, for a project that builds onnxmap inside its own.
onnxmap_add_private_library(reader)
target_sources(onnxmap-reader PRIVATE ${reading} ${opening})
target_include_directories(onnxmap-reader PUBLIC ${PROJECT_SOURCE_DIR}/include)
set_target_properties(onnxmap-reader PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

foreach(core IN ITEMS onnxmap onnxmap-reader)
  target_include_directories(${core} SYSTEM PRIVATE
    $<TARGET_PROPERTY:Boost::headers,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${core} PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  if(WIN32)
    target_link_libraries(${core} PRIVATE advapi32)
  endif()
  target_compile_definitions(${core} PRIVATE ONNXMAP_VERSION="${PROJECT_VERSION}")
  onnxmap_link_only_what_is_used(${core})
endforeach()

add_subdirectory(proto)

if(NOT ONNXMAP_BUILD_TOOLS)
  return()
endif()

find_package(fmt 8 REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(RapidJSON REQUIRED)
list(APPEND RAPIDJSON_INCLUDE_DIRS ${RapidJSON_INCLUDE_DIRS})  # Its name after 1.1.0.

onnxmap_add_library(stream sources/stream)
target_link_libraries(onnxmap-stream PUBLIC onnxmap::onnxmap)
if(ONNXMAP_DECOMPRESS)
  if(SKBUILD AND NOT WIN32)
    include(${PROJECT_SOURCE_DIR}/cmake/static_iostreams.cmake)
    onnxmap_prefer_static_iostreams()
  endif()
  onnxmap_find_boost(COMPONENTS iostreams)
  target_link_libraries(onnxmap-stream PRIVATE Boost::iostreams)
  target_compile_definitions(onnxmap-stream PRIVATE ONNXMAP_DECOMPRESS)
endif()

# Two translation units, since each one compiles fmt again. Only the first has loops over elements.
onnxmap_make_unit(numeric_tools -O3 tools/statistics tools/diff tools/digest)
onnxmap_make_unit(other_tools -O2
  tools/print tools/dump tools/extract tools/cut tools/safetensors tools/overview tools/dot tools/html)
onnxmap_add_library(tools)
target_sources(onnxmap-tools PRIVATE ${numeric_tools} ${other_tools})
include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
file(GLOB page_files CONFIGURE_DEPENDS tools/html/*.html tools/html/*.css tools/html/*.js)
onnxmap_embed(onnxmap-tools ${page_files})
target_include_directories(onnxmap-tools SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(onnxmap-tools
  PUBLIC onnxmap::onnxmap PRIVATE OpenSSL::Crypto $<BUILD_INTERFACE:fmt::fmt-header-only>
  ${CMAKE_THREAD_LIBS_INIT})

if(ONNXMAP_REMOTE)
  find_package(CURL 7.68 REQUIRED)
  onnxmap_make_unit(remote -Os remote remote/versions)
  onnxmap_add_library(remote)
  target_sources(onnxmap-remote PRIVATE ${remote})
  target_link_libraries(onnxmap-remote PUBLIC onnxmap::onnxmap PRIVATE CURL::libcurl)
else()
  # It refuses URLs, for the command and Python, and is not installed.
  onnxmap_add_private_library(remote remote/absent remote/versions)
  target_link_libraries(onnxmap-remote PUBLIC onnxmap::onnxmap)
endif()

# What the command prints. It is no API, and is not installed.
onnxmap_add_private_library(report cli/report)
onnxmap_optimize(onnxmap-report $<$<CONFIG:Release>:-O2>)
target_include_directories(onnxmap-report INTERFACE ${ONNXMAP_PRIVATE_INCLUDES})
target_include_directories(onnxmap-report SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIRS})
target_link_libraries(onnxmap-report
  PUBLIC onnxmap::stream onnxmap::tools PRIVATE fmt::fmt-header-only)

add_subdirectory(cli)
