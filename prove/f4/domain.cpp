// A product's inputs: what they range over, and how each side receives them.
#include <algorithm>
#include <cfloat>

#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "prove/f4/mappings.hpp"
#include "prove/f4/product.hpp"
#include "prove/f4/surroundings.hpp"
#include "prove/f4/types.hpp"
#include "prove/smt/compute.hpp"
#include "sources/scripting/keywords.hpp"

namespace understudy::f4 {

using namespace symbolic;
using ir::Sort;
using scripting::is_keywords;

namespace {

constexpr int kAnswersSent = 24;

bool any_variant(const Layout& layout, const std::function<bool(const Variant&)>& test) {
  return std::ranges::any_of(layout, [&](const Variant& variant) {
    return test(variant) ||
           std::ranges::any_of(variant.parts, [&](const Layout& part) { return any_variant(part, test); });
  });
}

void apply_flags(Layout& layout, const Options& options) {
  for (Variant& variant : layout) {
    for (Layout& part : variant.parts) apply_flags(part, options);
    if (!variant.shape->is_number() || !variant.among.empty() || variant.shape->wire == ir::Wire::Character) continue;
    if (variant.shape->is(Sort::Float) && (options.ints || options.money)) {
      const long double most = variant.shape->bits == 32 ? 0x1p24L : 0x1p53L - 1;
      variant.form = Variant::Form::Whole;
      variant.range = overlap(variant.range, {-most, most});
    }
    smt::Range& range = variant.range;
    const bool is_whole = variant.shape->is(Sort::Int) || variant.form == Variant::Form::Whole;
    const auto end = [&](long double given, long double whole) {
      return is_whole ? whole : variant.shape->bits == 32 ? static_cast<float>(given) : static_cast<double>(given);
    };
    if (options.min) range.low = std::max(range.low, end(*options.min, std::ceil(*options.min)));
    if (options.max) range.high = std::min(range.high, end(*options.max, std::floor(*options.max)));
    if (range.low > range.high) fail("--min and --max leave no value of the type {}", ir::describe(*variant.shape));
  }
}

std::string describe(const Layout& layout);

std::string describe(const Variant& variant) {
  ir::Type type = *variant.shape;
  std::vector<std::string> parts;
  for (size_t at = 0; at < variant.parts.size(); ++at) {
    parts.push_back((type.fields.empty() ? "" : type.fields[at] + ": ") + describe(variant.parts[at]));
  }
  if (type.is(Sort::List)) return "list of (" + parts[0] + ")";
  if (type.wire == ir::Wire::Collection) {
    const Layout& entry = variant.parts[0][0].parts[0];
    return type.name == "Set"
               ? "set of (" + describe(entry) + ")"
               : "dict of (" + describe(entry[0].parts[0]) + ") to (" + describe(entry[0].parts[1]) + ")";
  }
  if (is_keywords(type)) return "{" + joined(parts, ", ") + "}";
  if (type.is(Sort::Record)) return type.name + "{" + joined(parts, ", ") + "}";
  type.among = variant.among;
  if (!type.is_number() || !type.among.empty()) return ir::describe(type);
  const bool is_whole = type.is(Sort::Int) || variant.form == Variant::Form::Whole;
  if (variant.range == layout_of({}, type)[0].range) return (is_whole ? "" : "finite ") + ir::describe(type);
  const auto end = [&](const char* word, long double number) {
    if (std::abs(number) >= FLT_MAX) return std::string();
    return word + (is_whole ? exact_text(smt::whole_value(number)) : float_text(static_cast<double>(number)));
  };
  return (is_whole ? "integer" : ir::describe(type)) + end(" from ", variant.range.low) +
         end(" up to ", variant.range.high);
}

std::string describe(const Layout& layout) {
  std::vector<std::string> members;
  for (const Variant& variant : layout) members.push_back(describe(variant));
  return joined(members, " | ");
}

Term equals_values(const Leaves& leaves, smt::Evaluator& evaluate) {
  Terms all;
  for (const Leaf& leaf : leaves) {
    const Value value = evaluate(leaf.term);
    all.push_back(same(leaf.term, constant(leaf.term->sort, value)));
    for (int64_t at = 0; leaf.items && at < value.integer(); ++at)
      all.push_back(equals_values(leaf.items(smt::integer(at)), evaluate));
  }
  return all_of(all);
}

}  // namespace

Product::Product(const Setting& setting, const Pair& pair, const Options& options, bool exact)
    : admitted(smt::truth(true)), obstacle(pair.obstacle), setting_(setting), pair_(pair), options_(options) {
  const auto& [legacy, replacement] = pair.halves;
  if (obstacle.empty()) obstacle = changed_surroundings(pair, options);
  conventions_ = {exact, legacy.front_end->text.units != replacement.front_end->text.units};
  for (size_t at = 0; at < legacy.types.size(); ++at) {
    const bool is_passed = !pair.mapping.args && at < replacement.types.size();
    add_input(parameters, is_keywords(legacy.types[at]) ? "keywords" : legacy.parameters[at].name, legacy.types[at],
              is_passed ? replacement.types[at] : ir::Type());
    arguments[kLegacy].push_back(assemble(conventions_, parameters.back().layout, parameters.back().leaves));
  }
  try {
    pass_arguments();
    add_answers();
  } catch (const smt::TooLarge& problem) {
    obstacle = std::string(problem.what()) + " is not supported";
  } catch (const ir::Unsupported& problem) {
    obstacle = problem.what + " is not supported";
  }
  for (const Contract& contract : setting.head.declared.contracts) {
    if (!applies_to(contract.op, pair.name())) continue;
    for (const Expression& each : contract.requirements) add_condition(each, true);
  }
  for (const Waiver& waiver : setting.waivers) {
    if (waiver.op == pair.name() && waiver.when && !waiver.expired()) add_condition(*waiver.when, false);
  }
}

void Product::add_input(std::vector<Input>& inputs, std::string name, const ir::Type& type, const ir::Type& received) {
  Input input{std::move(name), layout_of(conventions_, type)};
  if (!received.is(Sort::Never) && received != type) narrow(input.layout, received);
  // --min and --max bound the arguments alone.
  apply_flags(input.layout,
              &inputs == &parameters ? options_ : Options{.ints = options_.ints, .money = options_.money});
  input.leaves = unknown_leaves(conventions_, input.layout, fmt::format("input {} {}", leaves.size(), input.name));
  leaves.insert(leaves.end(), input.leaves.begin(), input.leaves.end());
  inputs.push_back(std::move(input));
}

void Product::pass_arguments() {
  const std::vector<ir::Type>& types = pair_.halves[kReplacement].types;
  for (size_t at = 0; at < types.size(); ++at) {
    const Datum sent = pair_.mapping.args ? computed((*pair_.mapping.args)[at]) : arguments[kLegacy][at];
    const bool is_same = !pair_.mapping.args && types[at] == pair_.halves[kLegacy].types[at];
    Term fits = smt::truth(true);
    arguments[kReplacement].push_back(is_same ? sent : converted(conventions_, sent, types[at], fits));
    admitted = admitted && fits;
  }
}

void Product::add_answers() {
  for (const Role role : kRoles) {
    for (const auto& [callee, type] : pair_.halves[role].callees()) {
      if (type.is(Sort::Never)) continue;
      const std::string name = legacy_name(callee, role);
      if (!std::ranges::count(answers, name, &Input::name)) add_input(answers, name, ir::list_type(type), {});
      const Input& input = *std::ranges::find(answers, name, &Input::name);
      const Datum all = assemble(conventions_, input.layout, input.leaves);
      Term fits = smt::truth(true);
      answer_items_[role][callee.name()] = converted(conventions_, all, ir::list_type(type), fits).pieces().at(0).items;
    }
  }
}

void Product::add_condition(const Expression& expression, bool required) {
  Condition& condition = conditions.emplace_back(Condition{expression, required});
  try {
    const Datum holds = computed(expression);
    if (holds.pieces().size() != 1 || !holds.pieces()[0].is(Sort::Bool)) return;
    condition.term = holds.pieces()[0].term;
    admitted = admitted && (required ? condition.term : !condition.term);
  } catch (const ir::Unsupported&) {
    // A proof then covers more inputs than it must.
    return;
  }
}

Datum Product::computed(const Expression& expression, const std::optional<Datum>& result) const {
  std::vector<Datum> values = arguments[kLegacy];
  std::optional<ir::Type> result_type;
  if (result) {
    values.push_back(*result);
    result_type = pair_.halves[kReplacement].translation.functions[0].result;
  }
  const Behaviour run =
      execute(lowered(expression, pair_.halves[kLegacy].types, result_type), values, {conventions_, 1});
  if (!run.steps.empty()) ir::unsupported({}, "`" + expression.text() + "`");
  return run.result;
}

std::string Product::legacy_name(const ir::Callee& callee, Role role) const {
  for (const auto& [name, mapping] : pair_.externals) {
    if (role == kReplacement && mapping.call == callee.name()) return name;
  }
  return callee.name();
}

Call Product::call(Role role, const Assignment& inputs) const {
  smt::Evaluator evaluate(inputs);
  Call made{pair_.subject, pair_.halves[role].definition.operation};
  for (const Datum& argument : arguments[role]) made.args.push_back(concrete(argument, evaluate));
  if (!made.args.empty() && is_keywords(pair_.halves[role].types.at(made.args.size() - 1))) {
    made.kwargs = made.args.back().record();
    made.args.pop_back();
  }
  for (const auto& [name, items] : answer_items_[role]) {
    for (int at = 0; at < kAnswersSent; ++at) {
      made.answers.emplace_back(Record{{"to", name}, {"return", concrete(items(smt::integer(at)), evaluate)}});
    }
  }
  return made;
}

Term Product::is_exactly(const Assignment& inputs) const {
  smt::Evaluator evaluate(inputs);
  return equals_values(leaves, evaluate);
}

std::string Product::describe() const {
  std::vector<std::string> parts;
  for (const Input& input : parameters) parts.push_back(input.name + ": " + f4::describe(input.layout));
  for (const Condition& condition : conditions)
    parts.push_back((condition.required ? "where " : "except where ") + condition.expression.text());
  return parts.empty() ? "no parameters" : joined(parts, "; ");
}

std::vector<std::string> Product::exclusions() const {
  std::vector<std::string> found;
  const auto has = [](const std::vector<Input>& inputs, Variant::Form form) {
    const auto is_such = [&](const Variant& each) {
      return each.shape->is(Sort::Float) && each.form == form && each.among.empty();
    };
    return std::ranges::any_of(inputs, [&](const Input& input) { return any_variant(input.layout, is_such); });
  };
  if (has(parameters, Variant::Form::Any)) found.emplace_back("NaN and the infinities as arguments");
  if (has(answers, Variant::Form::Any)) found.emplace_back("NaN and the infinities as results of unknown calls");
  if (has(answers, Variant::Form::Whole))
    found.emplace_back("numbers that are no integers as results of unknown calls");
  if (!admitted.is_true() && conditions.empty())
    found.emplace_back("arguments that the replacement's parameter types do not hold");
  return found;
}

}  // namespace understudy::f4
