# Makes each file a `std::string_view` for a target's sources: `page.css` is `embedded::page_css`, in
# `embedded/page.css.hpp`. It is an array, since MSVC limits the length of a string literal.
function(onnxmap_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}-files)
  foreach(file IN LISTS ARGN)
    get_filename_component(name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${name} variable)
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1',\n" characters ${hex})
    file(CONFIGURE OUTPUT ${folder}/embedded/${name}.hpp @ONLY CONTENT [[
#pragma once
#include <string_view>
namespace onnxmap::embedded {
inline constexpr char @variable@_array[] = {@characters@};
inline constexpr std::string_view @variable@(@variable@_array, sizeof @variable@_array);
}
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
