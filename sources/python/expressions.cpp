// Python's expressions, apart from calls and iteration.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"
#include "sources/python/collections.hpp"
#include "sources/python/reader.hpp"

namespace understudy::python {
namespace {

bool is_and_or_xor(Node node) { return node.is("binary_operator") && node.field("operator").is_any({"&", "^"}); }

void flatten(Node node, std::vector<Node>& tokens) {
  if (!is_and_or_xor(node)) return tokens.push_back(node);
  flatten(node.field("left"), tokens);
  tokens.push_back(node.field("operator"));
  flatten(node.field("right"), tokens);
}

bool can_change(const Type& type) { return is_reference(type) && !type.is(Sort::Union) && type.wire != Wire::Tuple; }

// Whether `scope` binds names for `name`, which lies within its child `inner`.
bool is_seen_from(Node scope, Node inner, Node name) {
  if (scope.is_any({"function_definition", "lambda"})) return inner.role() == "body" || name == scope.field("body");
  if (scope.is("except_clause")) return inner.is("block");
  return !scope.child(1).is("for_in_clause") || !scope.child(1).field("right").contains(name);
}

}  // namespace

std::optional<Var> Reader::local(Node name) {
  if (!name.is("identifier")) return std::nullopt;
  for (Node inner = name, scope = name.parent(); scope; inner = scope, scope = scope.parent()) {
    const std::optional<Var> found = locals_.in(scope, name.text());
    if (found && is_seen_from(scope, inner, name)) return found;
  }
  return std::nullopt;
}

std::optional<Meaning> Reader::outer(Node name) {
  Node base = name;
  while (base.is("attribute")) base = base.field("object");
  return local(base) ? std::nullopt : meaning_of(sources_, name);
}

Expr Reader::fixed_value(Node node) {
  return b_.outer_constant(node, [&] { return value(node); });
}

Expr Reader::named(Node node, const Meaning& meaning) {
  static const std::map<std::string_view, double> numbers = {{"math.pi", std::numbers::pi},
                                                             {"math.e", std::numbers::e},
                                                             {"math.tau", 2 * std::numbers::pi},
                                                             {"math.inf", HUGE_VAL},
                                                             {"math.nan", std::nan("")}};
  if (meaning.is == Meaning::Is::Library && numbers.contains(meaning.name)) return real(numbers.at(meaning.name));
  if (meaning.is == Meaning::Is::Library && meaning.name == "sys.maxsize") return integer(INT64_MAX);
  if (meaning.is != Meaning::Is::Constant) unsupported(node);
  if (const Node owner = enclosing(meaning.node, {"class_definition"})) {
    const Class holder = class_at(sources_, owner);
    const auto member = std::ranges::find(holder.members, meaning.name, &Class::Member::name);
    if (member != holder.members.end()) return member->member;
    if (holder.is != Class::Is::Namespace && std::ranges::count(holder.fields, meaning.name, &Class::Field::name)) {
      unsupported(node);
    }
  }
  b_.assume(kConstantsHold);
  Expr found = fixed_value(meaning.node);
  if (holds(found.type(), can_change)) {
    const auto is_deep = [](const Type& each) { return holds(each, can_change); };
    require_unchanged(sources_, meaning, std::ranges::any_of(found.type().parts, is_deep));
  }
  return found;
}

std::vector<Expr> Reader::values(const std::vector<Node>& nodes) {
  return values_of(nodes, [this](Node node) { return value(node); });
}

Expr Reader::condition(Node node) {
  if (node.is("parenthesized_expression")) return condition(node.child(0));
  if (!node.is("boolean_operator")) return on(node).truthy(value(node));
  return short_circuit(b_, node.field("operator").is("and"), condition(node.field("left")),
                       [&] { return condition(node.field("right")); });
}

Expr Reader::string(Node node) {
  Expr result = b_.text("");
  if (node.is("concatenated_string")) {
    for (const Node each : node.children()) result = concatenated(result, string(each));
    return result;
  }
  const Pieces pieces = node.grammar().lexicon->pieces(node);
  if (pieces.empty() || node.child(0).text().find_first_of(is_python2(node) ? "uU" : "bB") != std::string_view::npos) {
    unsupported(node);
  }
  return interpolated(b_, node, pieces, [&](Node hole) {
    const Node spec = hole.field("format_specifier"), inner = hole.field("expression");
    if (hole.has_token("=") || hole.field("type_conversion") || spec.child(0) || inner.is("named_expression")) {
      unsupported(hole);
    }
    return on(hole).formatted(value(inner), spec.text().substr(spec ? 1 : 0));
  });
}

// The grammar binds ^ more tightly than &, and Python does the opposite.
Expr Reader::bitwise(Node node) {
  std::vector<Node> tokens;
  flatten(node, tokens);
  Expr so_far;
  for (size_t at = 0; at < tokens.size(); at += 2) {
    Expr term = value(tokens[at]);
    for (; at + 1 < tokens.size() && tokens[at + 1].is("&"); at += 2)
      term = on(node).binary("&", term, value(tokens[at + 2]));
    so_far = so_far ? on(node).binary("^", so_far, term) : term;
  }
  return so_far;
}

Expr Reader::comparison(Node node) {
  const std::vector<Node> operands = node.children();
  std::vector<Node> symbols = node.tokens();
  std::erase_if(symbols, [&](Node token) { return std::ranges::count(operands, token); });
  if (symbols.size() + 1 != operands.size()) unsupported(node);
  const Node last = operands.back();
  if (symbols.size() == 1 && symbols[0].is_any({"in", "not in"}) && last.is("call") && outer(last.field("function")) &&
      is_among(library_name(sources_, last), {"range", "xrange"})) {
    const Expr item = value(operands[0]);
    const std::vector<Expr> bounds = range_bounds(Arguments(last));
    if (!is_plain(item, Sort::Int) || !(known_integer(bounds[2]) > 0)) unsupported(node);
    const Expr inside =
        bounds[0] <= item && item < bounds[1] && is_zero(make(Op::FloorModulo, {item - bounds[0], bounds[2]}));
    return symbols[0].is("in") ? inside : !inside;
  }
  const std::function<Expr(size_t, const Expr&)> from = [&](size_t at, const Expr& left) {
    const Expr right = value(operands[at + 1]);
    Expr holds = on(symbols[at]).compare(symbols[at].kind(), left, right);
    if (at + 1 == symbols.size()) return holds;
    return b_.choose(
        holds, [&] { return from(at + 1, right); }, [] { return truth(false); });
  };
  return from(0, value(operands[0]));
}

Expr Reader::attribute(Node node) {
  const std::string_view name = node.field("attribute").text();
  return b_.split(value(node.field("object")), [&](const Expr& object) {
    if (object.type().wire == Wire::Typed && is_among(name, {"name", "value"}) &&
        !class_member(sources_, class_of(sources_, object.type()).node, name)) {
      return on(node).enum_part(object, name);
    }
    const Class owner = class_of(sources_, object.type());
    const std::optional<Meaning> member =
        object.type().field(name) ? std::nullopt : class_member(sources_, owner.node, name);
    if (!member) return field(object, name);
    if (member->is == Meaning::Is::Constant) return named(node, *member);
    if (decorators_of(sources_, member->node) != std::vector<std::string>{"property"}) unsupported(node);
    return call_function(member->node, {}, {object});
  });
}

Expr Reader::slice(const Expr& sequence, Node node) {
  std::vector<Expr> bounds(3);
  size_t at = 0;
  for (const Node token : node.tokens()) {
    if (token.is(":")) ++at;
    if (token.is_any({":", "none"})) continue;
    bounds[at] = on(node).on_plain(value(token), std::identity());
    if (!is_plain(bounds[at], Sort::Int)) unsuited("[:]", {bounds[at]});
  }
  return b_.split(sequence, [&](const Expr& whole) {
    if (!is_plain(whole, Sort::String) && !is_plain(whole, Sort::List)) unsuited("[:]", {whole});
    const int64_t step = bounds[2] ? known_integer(bounds[2]).value_or(0) : 1;
    if (step == -1 && !bool(bounds[0]) && !bool(bounds[1])) return loops(node).reversed(whole);
    if (step < 1) unsupported(node.parent());
    Expr part = clamped_slice(whole, bounds[0], bounds[1]);
    if (step == 1) return part;
    const Walk items = Loops::mapped(loops(node).range(integer(0), length(part), bounds[2]),
                                     [&](const Expr& position) { return item_at(part, position); });
    return whole.is(Sort::List) ? loops(node).list(items) : loops(node).joined(items, b_.text(""));
  });
}

Expr Reader::value(Node node) {
  if (node.is_any({"integer", "float"})) return number_literal(node);
  if (node.is_any({"true", "false"})) return truth(node.is("true"));
  if (node.is("none")) return null();
  if (node.is_any({"string", "concatenated_string"})) return string(node);
  if (node.is("parenthesized_expression")) return value(node.child(0));
  if (const std::optional<Var> found = local(node)) return b_.read(*found);
  if (node.is_any({"identifier", "attribute"})) {
    const std::optional<Meaning> meaning = outer(node);
    return meaning ? named(node, *meaning) : attribute(node);
  }
  if (node.is("call")) return call(node);
  if (node.is("assignment")) return assignment(node);
  if (node.is("augmented_assignment")) return augmented(node), null();
  if (node.is("named_expression")) {
    assign(node.field("name"), value(node.field("value")));
    return value(node.field("name"));
  }
  if (node.is("not_operator")) return b_.split(condition(node.child(0)), [](const Expr& holds) { return !holds; });
  if (node.is("unary_operator")) return on(node).unary(node.field("operator").kind(), value(node.child(0)));
  if (is_and_or_xor(node)) return bitwise(node);
  if (node.is("binary_operator")) {
    const Expr left = value(node.field("left"));
    return on(node.field("operator")).binary(node.field("operator").kind(), left, value(node.field("right")));
  }
  if (node.is("comparison_operator")) return comparison(node);
  if (node.is("boolean_operator")) {
    const bool both = node.field("operator").is("and");
    const Expr left = value(node.field("left"));
    const Yield first = [&] { return both ? left : without_null(left); },
                second = [&] { return value(node.field("right")); };
    return b_.choose(on(node).truthy(left), both ? second : first, both ? first : second);
  }
  // The grammar reads `x := a if b else c` as `(x := a) if b else c`.
  if (node.is("conditional_expression") && !node.child(0).is("named_expression")) {
    return b_.choose(
        condition(node.child(1)), [&] { return value(node.child(0)); }, [&] { return value(node.child(2)); });
  }
  if (node.is("subscript") && !node.has_token(",")) {
    const Expr whole = value(node.field("value"));
    const Node index = node.field("subscript");
    return index.is("slice") ? slice(whole, index) : on(node).item(whole, value(index));
  }
  if (node.is_any({"tuple", "expression_list"})) return tuple(values(node.children()));
  if (node.is("list")) return make(Op::MakeList, values(node.children()));
  if (node.is("list_comprehension")) return loops(node).list(comprehension(node));
  if (node.is("set")) {
    Expr made = internal("set", values(node.children()));
    if (std::ranges::any_of(made.type().parts, is_reference)) unsupported(node);
    return made;
  }
  if (!node.is("dictionary")) unsupported(node);
  if (!node.child(0) && sources_.is_for_contracts) return empty_collection("dict");
  std::vector<Expr> keys, items;
  for (const Node pair : node.children()) {
    if (!pair.is("pair")) unsupported(pair);
    keys.push_back(value(pair.field("key")));
    items.push_back(value(pair.field("value")));
    // A member may equal a plain key.
    if (!same_shape(keys.back().type(), keys.front().type()) && !keys.back().is(Sort::Null)) unsupported(pair);
  }
  return table(keys, items);
}

}  // namespace understudy::python
