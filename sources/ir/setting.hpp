// Sets a variable until the end of a C++ scope.
#pragma once

#include <utility>

namespace understudy::ir {

template <typename T>
class Setting {
 public:
  Setting(T& variable, T value) : variable_(variable), before_(std::exchange(variable, std::move(value))) {}
  Setting(const Setting&) = delete;
  ~Setting() { variable_ = std::move(before_); }

 private:
  T& variable_;
  T before_;
};

}  // namespace understudy::ir
