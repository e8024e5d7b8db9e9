# A test for each file, so that CTest can share them among the cores.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE "^test_(.*)\\.py$" "cli.\\1" name ${file})
  onnxmap_add_pytest(${name} ${file})
endforeach()
