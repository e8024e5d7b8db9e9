onnxmap_add_folders(onnxmap .)
