# Defines Boost::iostreams as a static library, if the system has one. A wheel cannot ask for system
# packages, and few machines have the shared Boost of the one that built it.
function(onnxmap_prefer_static_iostreams)
  foreach(name IN ITEMS z bz2 lzma zstd)
    if(APPLE)  # Few Macs have Homebrew's.
      find_library(decompressor_${name} NAMES lib${name}.a ${name} NO_CACHE)
    else()
      find_library(decompressor_${name} ${name} NO_CACHE)
    endif()
    if(NOT decompressor_${name})
      return()
    endif()
    list(APPEND decompressors ${decompressor_${name}})
  endforeach()
  # A distribution's static Boost is compiled for programs. The module can take it only if the C++
  # library that it refers to is inside the module too.
  if(NOT APPLE)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -static-libstdc++ ONNXMAP_HAS_STATIC_LIBSTDCXX)
    if(NOT ONNXMAP_HAS_STATIC_LIBSTDCXX)
      return()
    endif()
    list(APPEND decompressors
      $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,MODULE_LIBRARY>:-static-libstdc++>)
  endif()
  set(Boost_USE_STATIC_LIBS ON)
  find_package(Boost 1.74 QUIET CONFIG COMPONENTS iostreams)
  if(TARGET Boost::iostreams)
    # In place of the bare names that newer releases list, which a linker may not find.
    set_property(TARGET Boost::iostreams PROPERTY INTERFACE_LINK_LIBRARIES Boost::headers ${decompressors})
  endif()
endfunction()
