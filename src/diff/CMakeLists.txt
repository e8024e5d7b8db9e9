if(TARGET onnxmap-report)
  onnxmap_add_folders(onnxmap-report .)
endif()
