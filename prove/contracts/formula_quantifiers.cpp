// Lowering quantifiers. Over the wrong type, one would hold for no reason, so the type follows the variable's use.
#include <algorithm>

#include "prove/contracts/lowering.hpp"
#include "sources/syntax.hpp"

namespace understudy::contracts {

using namespace smt;
using Form = Syntax::Form;

namespace {

bool reads(const Syntax& syntax, const Syntax& quantifier) { return (syntax.slots_read >> quantifier.slot & 1) != 0; }

bool is_equality(const Syntax& syntax) {
  return syntax.form == Form::Binary &&
         (syntax.op == Syntax::Operator::Equal || syntax.op == Syntax::Operator::NotEqual);
}

// What `syntax` looks the quantifier's variable up in or compares it with, unless that depends on the variable.
const Syntax* beside_variable(const Syntax& syntax, const Syntax& quantifier) {
  if (syntax.operands.size() != 2) return nullptr;
  const bool is_in = syntax.form == Form::Binary && syntax.op == Syntax::Operator::In;
  const size_t at = is_in || (is_equality(syntax) && reads(syntax.operands[0], quantifier)) ? 0 : 1;
  const Syntax &key = syntax.operands[at], &other = syntax.operands[1 - at];
  return key.form == Form::Variable && key.slot == quantifier.slot && !reads(other, quantifier) ? &other : nullptr;
}

std::string word_for(const ir::Type& type) {
  if (type.is(ir::Sort::Never) || type.is(ir::Sort::Opaque)) return "";
  return type.is(ir::Sort::String) ? "string"
         : type.is(ir::Sort::Int)  ? "int"
         : type.is(ir::Sort::Bool) ? "boolean"
                                   : "other";
}

// The type of what is looked up in `other`, by position or as a key, or is compared with it.
std::string word_beside(const Case& other, bool is_compared, bool is_indexed) {
  if (other.is(ir::Sort::Null) || other.is(ir::Sort::Opaque)) return "";
  if (is_compared) return word_for(other.shape);
  if (entries_of(other)) return word_for(type_of(key_of(other.shape, entries_of(other)->any_item())));
  if (is_indexed && (items_of(other) || other.is(ir::Sort::String))) return "";
  return items_of(other) ? word_for(type_of(items_of(other)->any_item())) : "string";
}

}  // namespace

// With some value for each variable that `syntax` binds in its operand `inner`.
Lowering Lowering::entered(const Syntax& quantifier, const Syntax& syntax, const Syntax& inner) const {
  if (syntax.form == Form::Forall || syntax.form == Form::Exists) {
    const bool is_text = syntax.type == "string";
    const Term any = input(Pool::fresh("k"), is_text ? Sort::String : Sort::Int);
    return with(syntax.slot, is_text ? text_value(any) : integer_value(any));
  }
  Lowering made = *this;
  const bool has_items =
      inner.form == Form::Arrow && syntax.form == Form::Method && !reads(syntax.operands[0], quantifier);
  for (size_t at = 0; at < inner.parameters.size(); ++at) {
    const Syntax::Parameter& parameter = inner.parameters[at];
    Symbolic item;
    if (has_items && parameter.argument == (syntax.name == "reduce" ? 1 : 0) && parameter.path.empty())
      item = by_case((*this)(syntax.operands[0]),
                     [](const Case& each) { return each.list ? each.list->any_item() : Symbolic(); });
    made = made.with(inner.slot + at, item.cases.empty() ? anything() : item);
  }
  return made;
}

// Empty if nothing within says.
std::string Lowering::type_of_variable(const Syntax& quantifier, const Syntax& within) const {
  const std::string method = within.form == Form::Method ? method_name(within) : "";
  const bool is_compared = is_equality(within) || method == "equals";
  const bool is_indexed = within.form == Form::Index || method == "get";
  const bool is_sought = is_among(method, {"has", "includes", "indexOf", "startsWith", "endsWith"}) ||
                         (within.form == Form::Binary && within.op == Syntax::Operator::In);
  const Syntax* other = is_compared || is_indexed || is_sought ? beside_variable(within, quantifier) : nullptr;
  std::vector<Case> cases = other ? (*this)(*other).cases : std::vector<Case>();
  // An integer can be compared with any number.
  if (std::ranges::any_of(cases, [](const Case& each) { return each.shape.is_number(); })) cases.clear();
  for (const Case& each : cases) {
    if (std::string found = word_beside(each, is_compared, is_indexed); !found.empty()) return found;
  }
  for (const Syntax& operand : within.operands) {
    if (!reads(operand, quantifier)) continue;
    std::string found = entered(quantifier, within, operand).type_of_variable(quantifier, operand);
    if (!found.empty()) return found;
  }
  return "";
}

// `forall(x, x in xs ==> P)` and `exists(x, x in xs && P)`, where the items are no scalars.
Symbolic Lowering::over_items(const Syntax& syntax) const {
  const bool is_universal = syntax.form == Form::Forall;
  const auto is = [](const Syntax* each, Syntax::Operator op) { return each->form == Form::Binary && each->op == op; };
  const Syntax* guard = syntax.operands.data();
  if (is_universal && !is(guard, Syntax::Operator::Implies)) give_up(syntax);
  if (is_universal) guard = guard->operands.data();
  while (is(guard, Syntax::Operator::And)) guard = guard->operands.data();
  const Syntax* holder = beside_variable(*guard, syntax);
  const bool asks = guard->form == Form::Method ? is_among(method_name(*guard), {"has", "includes"})
                                                : is(guard, Syntax::Operator::In);
  if (!holder || !asks) give_up(syntax);
  Lowering inner = *this;
  inner.granted_ = guard;
  return of_known((*this)(*holder), [&](const Case& each) {
    const SequencePtr items = contents_of(each);
    if (!items) return anything();
    const Term all = theory().each_position(items->length, [=, &syntax](Term at) {
      const Symbolic item = entries_of(each) ? key_of(each.shape, items->at(at)) : items->at(at);
      const Term holds = inner.with(syntax.slot, item).holds(syntax.operands[0]);
      return is_universal ? holds : !holds;
    });
    return boolean(is_universal ? all : !all);
  });
}

Symbolic Lowering::quantified(const Syntax& syntax) const {
  const std::string used = is_among(syntax.type, {"", "number"}) ? type_of_variable(syntax, syntax.operands[0]) : "";
  const std::string type = syntax.type.empty() || used == "other" ? used : syntax.type;
  if (!is_among(type, {"", "int", "nat", "number", "bigint", "string", "boolean"})) return over_items(syntax);
  const bool is_universal = syntax.form == Form::Forall;
  const Predicate body = [self = *this, &syntax, type, is_universal](Term k) {
    const Term applies = type == "nat" ? integer(0) <= k : truth(true);
    if (applies.is_false()) return truth(true);
    const Symbolic value = type == "string"    ? self.text_value(k)
                           : type == "boolean" ? boolean(k)
                           : type == "bigint"  ? scalar(ir::int_type().written_as(ir::Wire::BigInt), k)
                                               : self.integer_value(k);
    const Term holds = self.with(syntax.slot, value).holds(syntax.operands[0]);
    return implies(applies, is_universal ? holds : !holds);
  };
  const Term all = type == "boolean" ? body(truth(false)) && body(truth(true))
                                     : theory().forall(type == "string" ? Sort::String : Sort::Int, body);
  return boolean(is_universal ? all : !all);
}

}  // namespace understudy::contracts
