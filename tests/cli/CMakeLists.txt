onnxmap_add_pytest(cli)
