# The Python package. A wheel installs it; any other build stages it in this folder's build
# directory, ready to import.
if(NOT ONNXMAP_BUILD_TOOLS)
  message(FATAL_ERROR "ONNXMAP_BUILD_PYTHON needs ONNXMAP_BUILD_TOOLS.")
endif()

if(ONNXMAP_PYTHON AND NOT CMAKE_CROSSCOMPILING)
  set(Python_EXECUTABLE ${ONNXMAP_PYTHON})
endif()
if(SKBUILD_SABI_COMPONENT OR CMAKE_VERSION VERSION_GREATER_EQUAL 3.26)
  set(stable_abi OPTIONAL_COMPONENTS Development.SABIModule)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy ${stable_abi})
if(NOT nanobind_DIR)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(nanobind REQUIRED CONFIG)

set(package ${CMAKE_CURRENT_BINARY_DIR}/onnxmap)
# A wheel's module has a C++ runtime of its own, so it shares nothing with other users of nanobind:
# no exception may pass from one runtime to another. The stable ABI starts at Python 3.12.
nanobind_add_module(onnxmap-python
  NB_STATIC NB_DOMAIN onnxmap STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK)
# nanobind's own sources: built quickly, and kept from the linter.
get_target_property(nanobind onnxmap-python LINK_LIBRARIES)
list(FILTER nanobind INCLUDE REGEX "^nanobind")
set_target_properties(${nanobind} PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
onnxmap_optimize(${nanobind} $<$<CONFIG:Release>:-O2>)

onnxmap_configure(onnxmap-python)
onnxmap_add_folders(onnxmap-python src)
# With the expression, Visual Studio adds no folder for the configuration.
set_target_properties(onnxmap-python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY $<1:${package}> ONNXMAP_HOT_LOOPS ON)
onnxmap_optimize(onnxmap-python $<$<CONFIG:Release>:-O2>)
target_include_directories(onnxmap-python PRIVATE ${ONNXMAP_PRIVATE_INCLUDES})
target_link_libraries(onnxmap-python
  PRIVATE onnxmap::stream onnxmap::tools onnxmap::remote Python::NumPy)
# Another extension may hold another release of the library, so none of it is exported.
if(APPLE)
  target_link_options(onnxmap-python PRIVATE -Wl,-exported_symbol,_PyInit__core)
elseif(NOT WIN32)
  target_link_options(onnxmap-python PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

if(SKBUILD)
  target_link_options(onnxmap-cli PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--gc-sections>)
  install(TARGETS onnxmap-python DESTINATION onnxmap)
  install(TARGETS onnxmap-cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/onnxmap onnxmap/*.*)
  file(MAKE_DIRECTORY ${package})
  foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/onnxmap/${file} ${package}/${file} SYMBOLIC COPY_ON_ERROR)
  endforeach()
endif()
