#include "bundles/expression/evaluator.hpp"

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/expression/arithmetic.hpp"
#include "bundles/expression/builtins.hpp"
#include "bundles/expression/equality.hpp"
#include "bundles/expression/quantifier.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"

namespace understudy::expressions {
namespace {

using Form = Syntax::Form;
using enum Syntax::Operator;

Value added(const Value& a, const Value& b, Budget& budget) {
  if (!unwrapped(a).is(Kind::String) && !unwrapped(b).is(Kind::String)) {
    return arithmetic(Add, require_number(a), require_number(b), budget);
  }
  std::string text = key_text(a);
  append_text(text, key_text(b));
  budget.scan(text.size());
  return text;
}

// An operator that needs both of its operands.
Value operated(Syntax::Operator op, const Value& a, const Value& b, Budget& budget) {
  switch (op) {
    case Iff: return is_truthy(a) == is_truthy(b);
    case Equal: return strictly_equal(a, b);
    case NotEqual: return !strictly_equal(a, b);
    case Less: return std::is_lt(order_of(a, b));
    case LessOrEqual: return std::is_lteq(order_of(a, b));
    case Greater: return std::is_gt(order_of(a, b));
    case GreaterOrEqual: return std::is_gteq(order_of(a, b));
    case In: return has_key(b, a);
    case Add: return added(a, b, budget);
    case Subtract:
    case Multiply:
    case Divide:
    case Remainder:
    case Power: return arithmetic(op, require_number(a), require_number(b), budget);
    default: return bitwise(op, require_number(a), require_number(b));
  }
}

}  // namespace

Held Evaluator::evaluate(const Syntax& node) {
  const Syntax* outer = std::exchange(place_, &node);
  Held result = compute(node);
  place_ = outer;
  return result;
}

bool Evaluator::test(const Syntax& node) { return is_truthy(*evaluate(node)); }

Held Evaluator::compute(const Syntax& node) {
  switch (node.form) {
    case Form::Literal: return Held::borrow(node.value);
    case Form::Name: return named(node);
    case Form::Variable: return Held::borrow(*slots_.at(node.slot));
    case Form::Template: return text(node);
    case Form::Array: return list(node);
    case Form::Record: return record(node);
    case Form::Member:
    case Form::Index:
    case Form::Method: return link(node);
    case Form::OptionalChain: {
      Held result = evaluate(node.operands[0]);
      chain_cut_ = false;
      return result;
    }
    case Form::Call: return call(node, {});
    case Form::Unary: return unary(node);
    case Form::Binary: return binary(node);
    case Form::Conditional: return evaluate(node.operands[test(node.operands[0]) ? 1 : 2]);
    case Form::Forall:
    case Form::Exists: return quantify(node, *this);
    // What stands around these reads them from the tree.
    case Form::Regex:
    case Form::Arrow:
    case Form::Property:
    case Form::Spread: break;
  }
  return {};
}

Held Evaluator::named(const Syntax& node) const {
  for (const Binding& binding : bindings_) {
    if (binding.name == node.name && binding.value != nullptr) return Held::borrow(*binding.value);
  }
  fail("\"{}\" has no value here", node.name);
}

Held Evaluator::link(const Syntax& node) {
  Held object = evaluate(node.operands[0]);
  chain_cut_ = chain_cut_ || (node.optional && is_nullish(*object));
  if (chain_cut_) return undefined();
  if (node.form == Form::Member) return member_of(object, node.name);
  if (node.form == Form::Index) return element_of(object, *evaluate(node.operands[1]));
  if (const Record* fields = node.operands.size() == 1 ? fields_of(*object) : nullptr) {
    if (const Value* member = find(*fields, node.name)) return object.part(*member);
  }
  return call(node, std::move(object));
}

Held Evaluator::call(const Syntax& node, Held receiver) {
  Call call(*this, node, std::move(receiver));
  for (size_t i = node.form == Form::Method ? 1 : 0; i < node.operands.size(); ++i) {
    const Syntax& argument = node.operands[i];
    if (argument.form == Form::Spread) {
      List items = std::move(iterated(evaluate(argument.operands[0])).take().list());
      budget_.step(items.size());
      for (Value& item : items) call.add(argument, std::move(item));
    } else {
      call.add(argument, evaluate(argument));
    }
  }
  return call.run();
}

Held Evaluator::apply(const Syntax& arrow, std::span<const Value* const> arguments) {
  budget_.step();
  std::vector<Held> parts;
  for (size_t i = 0; i < arrow.parameters.size(); ++i) {
    const Syntax::Parameter& parameter = arrow.parameters[i];
    Held part = parameter.argument < arguments.size() ? Held::borrow(*arguments[parameter.argument]) : undefined();
    for (const Value& key : parameter.path) part = element_of(part, key);
    if (part.is_borrowed()) {
      bind(arrow.slot + i, *part);
      continue;
    }
    parts.reserve(arrow.parameters.size());
    parts.push_back(std::move(part));
    bind(arrow.slot + i, *parts.back());
  }
  Held result = evaluate(arrow.operands[0]);
  if (parts.empty()) return result;
  return std::move(result).take();
}

Held Evaluator::unary(const Syntax& node) {
  const Held operand = evaluate(node.operands[0]);
  switch (node.op) {
    case Not: return !is_truthy(*operand);
    case Typeof: return type_of(*operand);
    case Negate: return negated(require_number(*operand));
    case BitNot: return bitwise(BitXor, require_number(*operand), -1);
    default: return unwrapped(*operand).is(Kind::String) ? to_number(*operand) : require_number(*operand);
  }
}

Held Evaluator::binary(const Syntax& node) {
  Held left = evaluate(node.operands[0]);
  const Syntax& right = node.operands[1];
  switch (node.op) {
    case And: return is_truthy(*left) ? evaluate(right) : std::move(left);
    case Or: return is_truthy(*left) ? std::move(left) : evaluate(right);
    case Coalesce: return is_nullish(*left) ? evaluate(right) : std::move(left);
    case Implies: return !is_truthy(*left) || test(right);
    default: return operated(node.op, *left, *evaluate(right), budget_);
  }
}

std::string Evaluator::text(const Syntax& node) {
  std::string text;
  for (const Syntax& part : node.operands) append_text(text, scalar_text(*evaluate(part)));
  budget_.scan(text.size());
  return text;
}

List Evaluator::list(const Syntax& node) {
  List items;
  items.reserve(node.operands.size());
  for (const Syntax& item : node.operands) {
    if (item.form == Form::Spread) {
      Value more = iterated(evaluate(item.operands[0])).take();
      budget_.step(more.list().size());
      std::ranges::move(more.list(), std::back_inserter(items));
    } else {
      items.push_back(evaluate(item).take());
    }
  }
  return items;
}

Record Evaluator::record(const Syntax& node) {
  Record members;
  members.reserve(node.operands.size());
  for (const Syntax& part : node.operands) {
    const Held first = evaluate(part.operands[0]);
    if (part.form == Form::Property) {
      members.push_back({key_text(*first), evaluate(part.operands[1]).take()});
    } else if (const Record* fields = fields_of(*first)) {
      members.insert(members.end(), fields->begin(), fields->end());
    } else if (is_truthy(*first)) {
      // What is falsy adds nothing, as in `...(wanted && {key: 1})`.
      for (Value& entry : entries_of(*first))
        members.push_back({key_text(entry.list()[0]), std::move(entry.list()[1])});
    }
  }
  budget_.step(members.size());
  return without_repeats(std::move(members));
}

}  // namespace understudy::expressions
