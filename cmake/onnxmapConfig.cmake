# Defines onnxmap::onnxmap, and onnxmap::<name> for each component that is asked for.
include(${CMAKE_CURRENT_LIST_DIR}/component-onnxmap.cmake)
if(NOT TARGET onnxmap::reader)  # Installed, it is a part of that library.
  add_library(onnxmap::reader INTERFACE IMPORTED)
  target_link_libraries(onnxmap::reader INTERFACE onnxmap::onnxmap)
endif()

foreach(onnxmap_component IN LISTS onnxmap_FIND_COMPONENTS)
  set(onnxmap_missing "")
  include(${CMAKE_CURRENT_LIST_DIR}/component-${onnxmap_component}.cmake OPTIONAL)
  if(TARGET onnxmap::${onnxmap_component})
    set(onnxmap_${onnxmap_component}_FOUND TRUE)
  elseif(onnxmap_FIND_REQUIRED_${onnxmap_component})
    list(APPEND onnxmap_missing onnxmap::${onnxmap_component})
    list(JOIN onnxmap_missing ", and so " onnxmap_missing)
    set(onnxmap_NOT_FOUND_MESSAGE
      "Not installed: ${onnxmap_missing}. onnxmap's components are dropin, proto, remote, stream and tools.")
    set(onnxmap_FOUND FALSE)
  endif()
endforeach()
unset(onnxmap_missing)
