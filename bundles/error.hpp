// The one exception for what a user can put right: bad usage, configuration or input. It ends a command with status 2.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace understudy {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

// The end of a message about an unknown name: `; did you mean "split"?`, else the names there are, else nothing.
std::string suggestion(std::string_view unknown, const std::vector<std::string>& known);

}  // namespace understudy
