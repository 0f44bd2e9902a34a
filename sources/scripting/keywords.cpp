#include "sources/scripting/keywords.hpp"

namespace understudy::scripting {

using namespace ir;

Keywords::Keywords(Builder& builder, std::vector<Var>& arguments) : builder_(builder) {
  if (arguments.empty() || !is_keywords(builder.type_of(arguments.back()))) return;
  record_ = builder.read(arguments.back());
  left_ = record_.type().fields;
  arguments.pop_back();
}

Expr Keywords::take(std::string_view name, const Yield& otherwise) {
  if (std::erase(left_, name) == 0) return otherwise();
  return builder_.split(field(record_, name),
                        [&](const Expr& each) { return each.type().wire == Wire::Absent ? otherwise() : each; });
}

void Keywords::finish() {
  for (const std::string& name : left_)
    builder_.unsupported_if(!has_shape(field(record_, name), null_type(Wire::Absent)),
                            "a call with the keyword `" + name + "`");
}

}  // namespace understudy::scripting
