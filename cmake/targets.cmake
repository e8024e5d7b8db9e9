# A private header is included by its layer, as `views/source.hpp`, whichever library holds that.
set(ONNXMAP_PRIVATE_INCLUDES "" reader files sources tools cli)
list(TRANSFORM ONNXMAP_PRIVATE_INCLUDES PREPEND ${PROJECT_SOURCE_DIR}/src/)

# The folder of each platform layer that this system takes, and what an installed file calls its own.
if(WIN32)
  set(ONNXMAP_SYSTEM windows)
else()
  set(ONNXMAP_SYSTEM posix)
endif()
if(APPLE)
  set(ONNXMAP_ORIGIN @loader_path)
else()
  set(ONNXMAP_ORIGIN $ORIGIN)
endif()

# Red Hat's Boost comes without files for CMake.
macro(onnxmap_find_boost)
  find_package(Boost 1.74 QUIET CONFIG ${ARGN})
  if(NOT Boost_FOUND)
    find_package(Boost 1.74 REQUIRED MODULE ${ARGN})
  endif()
endmacro()

# How every target of this project is compiled. None of it reaches a consumer.
function(onnxmap_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 99
    C_EXTENSIONS OFF
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    UNITY_BUILD ON
    UNITY_BUILD_MODE GROUP)
  # Only a target whose own loops over views count is compiled as a user's program is.
  target_compile_definitions(${target} PRIVATE
    $<$<NOT:$<BOOL:$<TARGET_PROPERTY:ONNXMAP_HOT_LOOPS>>>:ONNXMAP_SMALL_CODE>)
  target_compile_definitions(${target} PRIVATE $<$<BOOL:${ONNXMAP_PORTABLE}>:ONNXMAP_PORTABLE>)
  # Boost and the standard containers throw, and the library catches that, whatever its host does.
  if(MSVC)
    target_compile_options(${target} PRIVATE
      /EHsc /bigobj /utf-8 /permissive- /Zc:__cplusplus /W3
      $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor /constexpr:steps10000000>
      /wd4251 /wd4275  # Exported classes hold standard ones.
      $<$<BOOL:${ONNXMAP_WARNINGS_AS_ERRORS}>:/WX>)
  else()
    target_compile_options(${target} PRIVATE
      -fexceptions -Wall -Wextra -Wpedantic -Wshadow
      $<$<BOOL:${ONNXMAP_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS _CRT_NONSTDC_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  endif()
  if(UNIX AND NOT APPLE)
    # Otherwise GCC inlines no exported function, in case another library replaces it.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
  endif()
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj
      $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-keep-inline-dllexport>)
  elseif(UNIX AND CMAKE_SIZEOF_VOID_P EQUAL 4)
    target_compile_definitions(${target} PRIVATE _FILE_OFFSET_BITS=64)
  endif()
endfunction()

# Sets how hard GCC and Clang optimize a target, such as `-O0`. MSVC keeps its build type's choice.
function(onnxmap_optimize target level)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE ${level})
  endif()
endfunction()

# Adds the .cpp files of each folder. A folder is one translation unit, which parses the headers
# once and lets the compiler inline across its files.
function(onnxmap_add_folders target)
  foreach(folder IN LISTS ARGN)
    get_filename_component(folder ${folder} ABSOLUTE)
    file(RELATIVE_PATH group ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${group} group)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(${target} PRIVATE ${sources})
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# Sets `name` to one source file that includes some .cpp files, and those of some folders, unless an
# earlier unit has them. In a release build, GCC and Clang optimize it at `level`.
function(onnxmap_make_unit name level)
  list(TRANSFORM ARGN REPLACE "^([^.]+)$" "\\1/*.cpp")
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  file(GLOB includes CONFIGURE_DEPENDS ${ARGN})
  list(REMOVE_ITEM includes "" ${onnxmap_taken})
  set(onnxmap_taken ${onnxmap_taken} ${includes} PARENT_SCOPE)
  list(TRANSFORM includes REPLACE "(.+)" "#include \"\\1\"\n")
  list(JOIN includes "" includes)
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "@includes@" @ONLY)
  if(NOT MSVC)
    set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:${level}>)
  endif()
  set(${name} ${unit} PARENT_SCOPE)
endfunction()

# Has a program that links the static library drop the functions that it does not call.
function(onnxmap_link_only_what_is_used target)
  get_target_property(kind ${target} TYPE)
  if(kind STREQUAL "STATIC_LIBRARY" AND APPLE)
    target_link_options(${target} INTERFACE LINKER:-dead_strip)
  elseif(kind STREQUAL "STATIC_LIBRARY" AND UNIX AND NOT EMSCRIPTEN)
    target_link_options(${target} INTERFACE LINKER:--gc-sections)
  endif()
endfunction()

# Defines onnxmap::<name> from some folders, as a static library that is not installed.
function(onnxmap_add_private_library name)
  add_library(onnxmap-${name} STATIC EXCLUDE_FROM_ALL)
  add_library(onnxmap::${name} ALIAS onnxmap-${name})
  onnxmap_configure(onnxmap-${name})
  onnxmap_add_folders(onnxmap-${name} ${ARGN})
  target_include_directories(onnxmap-${name} PRIVATE ${ONNXMAP_PRIVATE_INCLUDES})
  set_target_properties(onnxmap-${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# Defines onnxmap::<name>, whose file is libonnxmap or libonnxmap-<name>.
function(onnxmap_add_library name)
  if(name STREQUAL "onnxmap")
    set(target onnxmap)
  else()
    set(target onnxmap-${name})
  endif()
  add_library(${target})
  add_library(onnxmap::${name} ALIAS ${target})
  onnxmap_configure(${target})
  onnxmap_add_folders(${target} ${ARGN})
  target_include_directories(${target}
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    PRIVATE ${ONNXMAP_PRIVATE_INCLUDES})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON
    VERSION ${PROJECT_VERSION}
    SOVERSION 1  # That of the C interface, as in exports.map.in.
    DEFINE_SYMBOL "")  # But for DLLs, static and shared builds compile alike.
  if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE -Wshorten-64-to-32)
  endif()
  if(EMSCRIPTEN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_link_options(${target} INTERFACE -fexceptions)
  elseif(BUILD_SHARED_LIBS AND WIN32)
    set_target_properties(${target} PROPERTIES DEFINE_SYMBOL ONNXMAP_BUILDING_DLL)
  elseif(BUILD_SHARED_LIBS AND APPLE)
    target_link_options(${target} PRIVATE LINKER:-dead_strip)
  elseif(BUILD_SHARED_LIBS)
    set(exports ${PROJECT_BINARY_DIR}/exports.map)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map.in ${exports} @ONLY)
    target_link_options(${target} PRIVATE
      LINKER:--version-script=${exports},--gc-sections)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${exports})
  elseif(name STREQUAL "onnxmap")
    # A project with C alone links with the C compiler, which leaves out the C++ runtime.
    foreach(runtime IN LISTS CMAKE_CXX_IMPLICIT_LINK_LIBRARIES)
      if(runtime MATCHES "^(stdc\\+\\+|c\\+\\+|m)$")
        target_link_libraries(${target} INTERFACE $<$<LINK_LANGUAGE:C>:${runtime}>)
      endif()
    endforeach()
  endif()
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT ONNXMAP_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
  set_property(GLOBAL APPEND PROPERTY ONNXMAP_LIBRARIES ${target})
endfunction()
