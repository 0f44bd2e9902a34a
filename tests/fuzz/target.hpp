// libFuzzer's entry point. A parser may refuse its input with an Error; anything else that it throws is a fault.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "bundles/error.hpp"

namespace understudy {

void fuzz(std::string_view input);

inline void require(bool holds, const char* claim) {
  if (!holds) throw std::logic_error(claim);
}

}  // namespace understudy

// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    understudy::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const understudy::Error&) {
    return 0;
  }
  return 0;
}
