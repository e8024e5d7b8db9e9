onnxmap_add_pytest(package.manual)
set_tests_properties(package.manual PROPERTIES ENVIRONMENT MANUAL_FOLDER=${PROJECT_BINARY_DIR}/manual)
