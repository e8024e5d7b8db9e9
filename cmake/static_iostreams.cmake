# Defines Boost::iostreams as a static library, if the system has one. A wheel cannot ask for system
# packages, and few machines have the shared Boost of the one that built it.
function(onnxmap_prefer_static_iostreams)
  foreach(name IN ITEMS z bz2 lzma zstd)
    find_library(decompressor_${name} ${name} NO_CACHE)
    if(NOT decompressor_${name})
      return()
    endif()
    list(APPEND decompressors ${decompressor_${name}})
  endforeach()
  # A distribution's static Boost is compiled for programs. The module can take it only if the C++
  # library that it refers to is inside the module too.
  if(NOT APPLE AND NOT WIN32)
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
    target_link_libraries(Boost::iostreams INTERFACE ${decompressors})
  endif()
endfunction()
