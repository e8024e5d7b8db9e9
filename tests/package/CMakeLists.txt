add_test(NAME package.sample_is_reproducible
  COMMAND sh -c [["$0" scripts/make_sample.py /dev/stdout | cmp - examples/sample.onnx]] ${ONNXMAP_PYTHON}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(ONNXMAP_INSTALL)
  get_property(components GLOBAL PROPERTY ONNXMAP_LIBRARIES)
  list(TRANSFORM components REPLACE "^onnxmap-" "")
  add_test(NAME package.install_and_consume
    COMMAND ${CMAKE_COMMAND}
      -DBUILD=${PROJECT_BINARY_DIR} -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch
      -DSAMPLE=${PROJECT_SOURCE_DIR}/examples/sample.onnx "-DCOMPONENTS=${components}"
      -P ${CMAKE_CURRENT_SOURCE_DIR}/install_and_consume.cmake)
  set_tests_properties(package.install_and_consume PROPERTIES ENVIRONMENT
    "CXX=${CMAKE_CXX_COMPILER};CXXFLAGS=${CMAKE_CXX_FLAGS};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endif()

if(TARGET onnxmap-manual)
  add_subdirectory(manual)
endif()
if(ONNXMAP_INSTALL AND ONNXMAP_TEST_INTEGRATIONS)
  add_subdirectory(integrations)
endif()

add_test(NAME package.cpp17_gets_one_reason
  COMMAND sh -c [[for header in include/onnxmap/*.hpp; do
      case $header in */proto.hpp | */message_type.hpp) continue ;; esac
      errors=$("$0" -std=c++17 -Iinclude -E -o /dev/null "$header" 2>&1 | grep error:)
      case $errors in *"needs C++20"*) ;; *) echo "$header: $errors"; exit 1 ;; esac
    done]] ${CMAKE_CXX_COMPILER}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
