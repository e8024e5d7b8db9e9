# valgrind cannot run a sanitized program.
if(ONNXMAP_TEST_INTEGRATIONS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  onnxmap_add_pytest(growth.integrations)
endif()
