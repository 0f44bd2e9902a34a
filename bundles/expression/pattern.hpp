// A JavaScript regular expression, run by RE2 in linear time.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace understudy::expressions {

class Pattern {
 public:
  // Throws an Error for bad syntax, and for what RE2 lacks.
  Pattern(std::string_view source, std::string_view flags);
  ~Pattern();

  bool is_global() const { return global_; }
  const std::map<std::string, int>& group_names() const;

  // The first match at or after the byte `from`, then its groups, as parts of `text`; empty if there is none. A group
  // that took no part has no data.
  std::vector<std::string_view> match(const std::string& text, size_t from) const;

 private:
  std::unique_ptr<re2::RE2> compiled_;
  bool global_;
};

}  // namespace understudy::expressions
