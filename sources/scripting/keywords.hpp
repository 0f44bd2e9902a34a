// The keyword arguments of the function that is proved. They come as one record, after the other arguments.
#pragma once

#include "sources/ir/builder.hpp"

namespace understudy::scripting {

constexpr std::string_view kKeywords = "(keywords)";

inline bool is_keywords(const ir::Type& type) { return type.name == kKeywords; }
// A front end writes a colon after the name of a parameter that takes only a keyword.
inline bool is_keyword(const ir::Parameter& parameter) { return parameter.name.ends_with(':'); }

class Keywords {
 public:
  // Takes the record off `arguments`, if it is there.
  Keywords(ir::Builder& builder, std::vector<ir::Var>& arguments);

  // The keyword's value, or `otherwise` where it is not given.
  ir::Expr take(std::string_view name, const ir::Yield& otherwise);
  // Refuses the calls that give a keyword which was not taken.
  void finish();

 private:
  ir::Builder& builder_;
  ir::Expr record_;
  std::vector<std::string> left_;
};

}  // namespace understudy::scripting
