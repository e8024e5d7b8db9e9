# find_package(onnxmap) gives the core. Every other library is a component with files of its own,
# so that only those who ask for it need its dependencies.
include(CMakePackageConfigHelpers)
include(${CMAKE_CURRENT_LIST_DIR}/pkg_config.cmake)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/onnxmap)
set(staging_dir ${PROJECT_BINARY_DIR}/package)

# Writes the file that finds what a library links to, and then defines its target.
function(onnxmap_write_component target component)
  set(finds "")
  get_property(links TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM links REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1")
  foreach(link IN LISTS links)
    if(link MATCHES "^onnxmap(::|-|$)")
      get_target_property(needed ${link} EXPORT_NAME)
      set(link onnxmap::${needed})
      set(find "include(\${CMAKE_CURRENT_LIST_DIR}/component-${needed}.cmake)")
    elseif(link MATCHES "^Boost::(.+)$" AND NOT link STREQUAL "Boost::headers")
      string(JOIN "\n" find "find_package(Boost QUIET CONFIG COMPONENTS ${CMAKE_MATCH_1})"
        "if(NOT TARGET ${link})" "  find_package(Boost QUIET MODULE COMPONENTS ${CMAKE_MATCH_1})" "endif()")
    elseif(link MATCHES "^([A-Za-z0-9_]+)::")
      set(find "find_package(${CMAKE_MATCH_1} QUIET)")
    else()
      continue()
    endif()
    string(APPEND finds "${find}\nif(NOT TARGET ${link})\n"
      "  list(APPEND onnxmap_missing ${link})\n  return()\nendif()\n")
  endforeach()
  file(CONFIGURE OUTPUT ${staging_dir}/component-${component}.cmake @ONLY
    CONTENT "@finds@include(\${CMAKE_CURRENT_LIST_DIR}/@component@Targets.cmake)\n")
endfunction()

get_property(libraries GLOBAL PROPERTY ONNXMAP_LIBRARIES)
get_property(header_libraries GLOBAL PROPERTY ONNXMAP_HEADER_LIBRARIES)

# `scripts/run` builds only what the command needs, so installing starts by building any of the rest.
set(built ${libraries})
if(TARGET onnxmap-cli)
  list(APPEND built onnxmap-cli)
endif()
if(TARGET onnxmap-cli AND NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
  set(with_manual ON)
endif()
function(onnxmap_build_on_install target file)
  install(CODE "if(NOT EXISTS \"${file}\")
    execute_process(COMMAND \"${CMAKE_COMMAND}\" --build \"${CMAKE_BINARY_DIR}\" --target ${target}
      $<$<BOOL:$<CONFIG>>:--config $<CONFIG>> COMMAND_ERROR_IS_FATAL ANY)
  endif()")
endfunction()
foreach(target IN LISTS built)
  onnxmap_build_on_install(${target} $<TARGET_FILE:${target}>)
endforeach()
if(with_manual)
  onnxmap_build_on_install(onnxmap-manual-files ${PROJECT_BINARY_DIR}/manual/onnxmap.1)
endif()

foreach(target IN LISTS libraries header_libraries)
  get_target_property(component ${target} EXPORT_NAME)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH ${ONNXMAP_ORIGIN})
  install(TARGETS ${target} EXPORT ${component}Targets)
  install(EXPORT ${component}Targets NAMESPACE onnxmap:: DESTINATION ${package_dir})
  onnxmap_write_component(${target} ${component})
  install(FILES ${staging_dir}/component-${component}.cmake DESTINATION ${package_dir})
  onnxmap_install_pkg_config(${target})
endforeach()

if(TARGET onnxmap-cli)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set_target_properties(onnxmap-cli PROPERTIES INSTALL_RPATH ${ONNXMAP_ORIGIN}/${to_libraries})
  endif()
  install(TARGETS onnxmap-cli)
  if(with_manual)
    add_subdirectory(src/cli/manual)
  endif()
endif()

# A program that asks for an earlier release still builds.
write_basic_package_version_file(${staging_dir}/onnxmapConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/onnxmapConfig.cmake ${staging_dir}/onnxmapConfigVersion.cmake
  DESTINATION ${package_dir})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)

if(PROJECT_IS_TOP_LEVEL)
  install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
    ${PROJECT_SOURCE_DIR}/CONTRIBUTING.md TYPE DOC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples TYPE DOC)
  include(${CMAKE_CURRENT_LIST_DIR}/packages.cmake)
endif()
