#pragma once

#include <cstdlib>
#include <iostream>
#include <onnxmap/onnxmap.hpp>
#include <string_view>
#include <utility>

// These programs stop at the first failure. A runtime would pass the error up instead.

[[noreturn]] inline void fail(std::string_view reason) {
  std::cerr << reason << '\n';
  std::exit(1);
}

template <class T>
T must(onnxmap::Result<T>&& result) {
  if (!result) fail(result.error().message());
  return std::move(result).value();
}
