onnxmap_add_pytest(package.integrations)
set_tests_properties(package.integrations PROPERTIES
  ENVIRONMENT BUILD_FOLDER=${PROJECT_BINARY_DIR} TIMEOUT 900 COST 100 LABELS slow)
