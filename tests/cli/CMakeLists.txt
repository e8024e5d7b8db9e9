onnxmap_add_pytest(cli)
set_tests_properties(cli PROPERTIES COST 100)
