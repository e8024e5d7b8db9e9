set(ONNXMAP_GOOGLETEST_SOURCE "" CACHE PATH "GoogleTest's source, to build in place of an installed one")
if(ONNXMAP_GOOGLETEST_SOURCE)
  set(BUILD_SHARED_LIBS OFF)
  set(INSTALL_GTEST OFF CACHE BOOL "")
  add_subdirectory(${ONNXMAP_GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL)
else()
  find_package(GTest REQUIRED)
endif()
include(GoogleTest)

# A GoogleTest program from the .cpp files of the calling folder, linked to the libraries given.
function(onnxmap_add_gtest name)
  add_executable(${name})
  onnxmap_configure(${name})
  onnxmap_add_folders(${name} .)
  # Optimizing test code would cost far more than running it does.
  onnxmap_optimize(${name} -O0)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${ONNXMAP_PRIVATE_INCLUDES})
  target_link_libraries(${name} PRIVATE onnxmap::onnxmap GTest::gmock GTest::gtest_main ${ARGN})
  if(EMSCRIPTEN)
    target_link_options(${name} PRIVATE
      -sNODERAWFS -sEXIT_RUNTIME -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB)
  elseif(WIN32)  # The stack that other systems give, for recursion that is not optimized.
    target_link_options(${name} PRIVATE $<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>)
  endif()
  if(CMAKE_CROSSCOMPILING)  # An emulator is slow to start.
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  else()
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endfunction()

# Runs pytest on the calling folder, or on the one file of it that follows the name. The programs
# that were built are first on its PATH.
function(onnxmap_add_pytest name)
  add_test(NAME ${name} COMMAND ${ONNXMAP_PYTHON} -B -m pytest -q -rs -p no:cacheprovider
    ${CMAKE_CURRENT_SOURCE_DIR}/${ARGN})
  # These take longest, so they start first.
  set_tests_properties(${name} PROPERTIES COST 10
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
if(NOT ONNXMAP_EVERY_SUITE)
  list(FILTER suites INCLUDE REGEX "/(c|core|ports|proto|safety|sources|tensor)/CMakeLists.txt$")
endif()
foreach(suite IN LISTS suites)
  get_filename_component(suite ${suite} DIRECTORY)
  add_subdirectory(${suite})
endforeach()
