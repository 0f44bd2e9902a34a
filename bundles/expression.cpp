#include "bundles/expression.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/evaluator.hpp"
#include "bundles/expression/resolver.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

using Form = Syntax::Form;

bool is_name(const Syntax& node, std::string_view name) { return node.form == Form::Name && node.name == name; }

bool mentions(const Syntax& node, std::string_view name) {
  return is_name(node, name) ||
         std::ranges::any_of(node.operands, [&](const Syntax& operand) { return mentions(operand, name); });
}

void collect_members(const Syntax& node, std::string_view name, std::vector<std::string>& members) {
  if (!node.operands.empty() && is_name(node.operands[0], name)) {
    const Syntax& last = node.operands.back();
    const bool quoted = node.form == Form::Index && last.form == Form::Literal && last.value.is(Kind::String);
    const bool dotted = node.form == Form::Member || (node.form == Form::Method && node.operands.size() == 1);
    const std::string& member = quoted ? last.value.string() : node.name;
    if ((quoted || dotted) && std::ranges::count(members, member) == 0) members.push_back(member);
  }
  for (const Syntax& operand : node.operands) collect_members(operand, name, members);
}

expressions::Held evaluated(const Expression& expression, const std::vector<Binding>& bindings) {
  expressions::Evaluator evaluator(bindings);
  try {
    return evaluator.evaluate(expression.syntax());
  } catch (const Error& error) {
    const Syntax& place = *evaluator.place();
    const std::string part = abridged(expression.text().substr(place.begin, place.end - place.begin), 60);
    fail_at(expression.text(), place.begin, fmt::format("in `{}`: {}", part, error.what()));
  }
}

}  // namespace

Expression::Expression(std::string_view text, const std::vector<std::string>& names) : text_(text) {
  Syntax root = parse_syntax(text);
  expressions::resolve(root, text, names);
  syntax_ = std::make_shared<const Syntax>(std::move(root));
}

Value Expression::evaluate(const std::vector<Binding>& bindings) const { return evaluated(*this, bindings).take(); }

bool Expression::holds(const std::vector<Binding>& bindings) const {
  return expressions::is_truthy(*evaluated(*this, bindings));
}

bool Expression::uses(std::string_view name) const { return mentions(*syntax_, name); }

std::vector<std::string> Expression::members_read(std::string_view name) const {
  std::vector<std::string> members;
  collect_members(*syntax_, name, members);
  return members;
}

}  // namespace understudy
