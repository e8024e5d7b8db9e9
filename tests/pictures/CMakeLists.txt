# These need Graphviz and Chromium.
if(ONNXMAP_TEST_INTEGRATIONS)
  onnxmap_add_pytest(pictures.integrations)
endif()
