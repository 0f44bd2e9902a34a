// What a subexpression evaluates to: a value of its own, or one that it only points at, so that reading copies nothing.
#pragma once

#include <type_traits>
#include <utility>

#include "bundles/value.hpp"

namespace understudy::expressions {

class Held {
 public:
  Held() = default;
  template <typename T, std::enable_if_t<std::is_convertible_v<T, Value>, int> = 0>
  Held(T&& value) : own_(std::forward<T>(value)) {}

  // `value` outlives the result.
  static Held borrow(const Value& value) {
    Held held;
    held.borrowed_ = &value;
    return held;
  }

  const Value& operator*() const { return borrowed_ != nullptr ? *borrowed_ : own_; }
  const Value* operator->() const { return &**this; }
  bool is_borrowed() const { return borrowed_ != nullptr; }

  // `inner` lies within this value. The result may outlive this object.
  Held part(const Value& inner) const { return is_borrowed() ? borrow(inner) : Held(inner); }

  Value take() && { return is_borrowed() ? Value(*borrowed_) : std::move(own_); }

 private:
  Value own_;
  const Value* borrowed_ = nullptr;
};

}  // namespace understudy::expressions
