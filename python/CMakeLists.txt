# The Python package. A wheel installs it; any other build stages it in this folder's build
# directory, ready to import.
if(NOT ONNXMAP_BUILD_TOOLS)
  message(FATAL_ERROR "ONNXMAP_BUILD_PYTHON needs ONNXMAP_BUILD_TOOLS.")
endif()

# nanobind's backend is built by the system's usual compiler, whose exceptions MinGW's are not.
cmake_dependent_option(ONNXMAP_STABLE_ABI
  "Build one module for every Python from 3.10 on, which needs nanobind-backend" ON "NOT MINGW" OFF)

if(ONNXMAP_PYTHON AND NOT CMAKE_CROSSCOMPILING)
  set(Python_EXECUTABLE ${ONNXMAP_PYTHON})
endif()
find_package(Python 3.10 REQUIRED
  COMPONENTS Interpreter Development.Module NumPy ${SKBUILD_SABI_COMPONENT})
if(NOT nanobind_DIR)
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
find_package(nanobind REQUIRED CONFIG)

set(package ${CMAKE_CURRENT_BINARY_DIR}/onnxmap)
if(ONNXMAP_STABLE_ABI)
  nanobind_add_module(onnxmap-python BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend
    NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK)
else()
  nanobind_add_module(onnxmap-python NB_STATIC NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK)
  # nanobind's own sources: built quickly, and kept from the linter.
  set_target_properties(nanobind-static-ps PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
  onnxmap_optimize(nanobind-static-ps $<$<CONFIG:Release>:-Os>)
endif()
onnxmap_configure(onnxmap-python)
onnxmap_add_folders(onnxmap-python src)
set_target_properties(onnxmap-python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} ONNXMAP_HOT_LOOPS ON)
onnxmap_optimize(onnxmap-python $<$<CONFIG:Release>:-O2>)
target_include_directories(onnxmap-python PRIVATE ${ONNXMAP_PRIVATE_INCLUDES})
target_link_libraries(onnxmap-python
  PRIVATE onnxmap::stream onnxmap::tools onnxmap::remote Python::NumPy)
# Another extension may hold another release of the library, so none of it is exported.
if(APPLE)
  target_link_options(onnxmap-python PRIVATE LINKER:-exported_symbol,_PyInit__core)
elseif(NOT WIN32)
  target_link_options(onnxmap-python PRIVATE LINKER:--exclude-libs,ALL)
endif()

if(SKBUILD)
  target_link_options(onnxmap-cli PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--gc-sections>)
  install(TARGETS onnxmap-python DESTINATION onnxmap)
  install(TARGETS onnxmap-cli DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/onnxmap onnxmap/*.*)
  file(MAKE_DIRECTORY ${package})
  # One that was built for a single Python would be imported first.
  file(GLOB shadows ${package}/_core.cpython-*)
  if(shadows AND ONNXMAP_STABLE_ABI)
    file(REMOVE ${shadows})
  endif()
  foreach(file IN LISTS files)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/onnxmap/${file} ${package}/${file} SYMBOLIC)
  endforeach()
endif()
