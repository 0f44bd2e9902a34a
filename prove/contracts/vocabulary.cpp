// What a function's conditions can name, and its `requires` and `ensures` as formulas.
#include <algorithm>

#include "bundles/text.hpp"
#include "prove/contracts/walker.hpp"
#include "sources/grammar.hpp"

namespace understudy::contracts {

using namespace smt;
using ir::Statement;

namespace {

// A contract's value as an argument of the program's. `is_passed` gains the condition on which it can be one.
Symbolic passed(const Symbolic& value, const ir::FrontEnd& language, const ir::Type* declared, Term& is_passed) {
  return by_case(value, [&](const Case& each) {
    if (declared && declared->is(ir::Sort::Int) && each.is(ir::Sort::Int)) return scalar(*declared, each.scalar);
    const bool is_foreign = each.shape.wire == ir::Wire::Number && language.real.wire != ir::Wire::Number;
    if (!is_foreign && !each.is(ir::Sort::Opaque) && each.shape.name != "invalid") return alone(each);
    is_passed = is_passed && !each.when;
    return Symbolic();
  });
}

Term is_natural(Theory& theory, const Symbolic& value) {
  return where(value, [&](const Case& each) {
    if (const SequencePtr list = each.list)
      return theory.each_position(list->length, [list, &theory](Term at) { return is_natural(theory, list->at(at)); });
    return each.is(ir::Sort::Int) ? integer(0) <= each.scalar : truth(each.is(ir::Sort::Null));
  });
}

// The plain names in a parameter such as `{ sku, qty }`.
void add_destructured(Names& names, const std::string& pattern, const Symbolic& argument) {
  if (!pattern.starts_with('{') || pattern.find_first_of("{[(\"'`/", 1) != std::string::npos) return;
  for (const std::string& part : split(pattern.substr(1, pattern.size() - 2), ',')) {
    const std::string name(trimmed(part));
    names[name] =
        by_case(argument, [&](const Case& each) { return each.field(name) ? *each.field(name) : anything(); });
  }
}

// A string of C ends at its first.
Term lacks_nul(const Symbolic& value) {
  return where(value, [](const Case& each) {
    if (each.is(ir::Sort::String))
      return !string_operation(Op::Contains, {each.scalar, constant(Sort::String, std::string(1, '\0'))});
    Terms all;
    std::ranges::transform(each.fields, std::back_inserter(all), lacks_nul);
    return all_of(all);
  });
}

}  // namespace

Names Walker::parameters(const Values& values) const {
  Names names;
  for (size_t at = 0; at < routine_->parameters.size(); ++at) {
    const std::string& name = routine_->parameters[at];
    names[name] = at < values.size() ? values[at] : anything();
    names["old(" + name + ")"] = at < arguments_.size() ? arguments_[at] : anything();
    if (at < arguments_.size()) add_destructured(names, name, arguments_[at]);
  }
  return names;
}

Vocabulary Walker::vocabulary(Names names) const {
  Attempt& attempt = *attempt_;
  const Node function = routine_->function->node;
  const auto outer = [&attempt, function, language = routine_->language](
                         const std::string& name, const Values* given) -> std::optional<Symbolic> {
    const std::optional<ir::Definition>& found = attempt.library.named(function, name, given != nullptr);
    if (!found || is_constant(found->node) != (given == nullptr)) return std::nullopt;
    const bool is_typed = has_fixed_types(*language);
    std::vector<ir::Type> types = is_typed ? attempt.library.translated(*found).declared : std::vector<ir::Type>();
    Values arguments = given ? *given : Values();
    Term are_passed = truth(!is_typed || types.size() == arguments.size());
    for (size_t at = 0; at < arguments.size() && !are_passed.is_false(); ++at) {
      arguments[at] = passed(arguments[at], *language, is_typed ? &types[at] : nullptr, are_passed);
      if (is_typed) are_passed = are_passed && conforms(attempt.theory, arguments[at], types[at]);
      if (!is_typed) types.push_back(type_of(arguments[at]));
    }
    if (are_passed.is_false()) return anything();
    const Walker callee(attempt, attempt.library.translated(*found, types), arguments, truth(true));
    const Symbolic result = callee.in_contract();
    if (!given && type_of(result).is(ir::Sort::Opaque))
      throw Obstacle{attempt.library.sources.place_of(found->node), "`" + name + "` is not known to be a constant"};
    return pick(are_passed, result, anything());
  };
  return {&theory(), routine_->language->text, std::move(names), outer, function.grammar().name};
}

Vocabulary Walker::vocabulary(const ir::Scope& scope) const {
  Names names = parameters(arguments_);
  const auto add = [&](const std::string& name, ir::Var variable) {
    const Slot& slot = state_.slots[variable];
    names[name] = slot.value ? pick(slot.is_set, *slot.value, anything()) : anything();
  };
  for (const auto& [name, variable] : routine_->ghosts) add(name, variable);
  for (const auto& [name, variable] : scope) add(name, variable);
  for (const Frame& frame : frames_) {
    if (!frame.start.exists()) continue;
    const Term passes = scalar_of(*state_.slots[routine_->counter_of(*frame.loop)].value, ir::Sort::Int) - frame.start;
    ir::for_each_statement(frame.loop->body, [&](const Statement& each) {
      const bool is_item = each.kind == Statement::Kind::Assign && each.place.line == frame.loop->place.line;
      if (is_item)
        names["_" + routine_->function->variables[each.variables[0]].name + "_idx"] =
            scalar(with_whole_numbers(routine_->language->integer), passes);
    });
  }
  return vocabulary(std::move(names));
}

Term Walker::precondition() const {
  if (routine_->undeclared && routine_->parameters.empty() && !routine_->contract->preconditions.empty())
    throw Obstacle(*routine_->undeclared);
  const Names names = parameters(arguments_);
  Terms all;
  for (const std::string& name : routine_->parameters) {
    if (routine_->contract->has_type(name, "nat")) all.push_back(is_natural(theory(), names.at(name)));
  }
  const bool is_c = depth_ == 0 && routine_->function->node.grammar().name == "c";
  for (const Symbolic& each : is_c ? arguments_ : Values()) all.push_back(lacks_nul(each));
  for (const Clause& clause : routine_->contract->preconditions) {
    if (!all_of(all).is_false()) all.push_back(truth_of(clause, vocabulary(names)));
  }
  return all_of(all);
}

Term Walker::postcondition(const Clause& clause, const Symbolic& result, const Values& finals) const {
  Names names = parameters(finals);
  // Where the result is the argument that was changed, to compare the two would say nothing.
  for (size_t at = 0; at < std::min(arguments_.size(), routine_->parameters.size()); ++at) {
    if (routine_->function->changes[at] && clause.names_result() && routine_->returns(static_cast<ir::Var>(at)))
      names[routine_->parameters[at]] = arguments_[at];
  }
  names["\\result"] = result;
  names.try_emplace("result", result);
  return truth_of(clause, vocabulary(std::move(names)));
}

}  // namespace understudy::contracts
