// Ruby's local variables, and what assigns to them or changes what they hold.
#include <algorithm>

#include "sources/ruby/reader.hpp"

namespace understudy::ruby {
namespace {

bool is_scope(Node node) { return node.is_any({"method", "singleton_method", "block", "do_block"}); }

bool is_target(Node name) {
  const Node parent = name.parent();
  return parent.is_any(
             {"left_assignment_list", "destructured_left_assignment", "rest_assignment", "exception_variable"}) ||
         (name.role() == "left" && parent.is_any({"assignment", "operator_assignment"})) ||
         (name.role() == "pattern" && parent.is("for"));
}

std::vector<Node> uses_of(std::string_view name, Node scope) {
  std::vector<Node> uses = scope.descendants();
  std::erase_if(uses, [&](Node each) {
    return !each.is_any({"identifier", "hash_key_symbol"}) || each.text() != name || each.role() == "method";
  });
  return uses;
}

// Whether its first assignment runs before any other use, so that it is never seen as nil.
bool is_set_first(Node first, Node scope) {
  const Node assignment = first.parent().is("left_assignment_list") ? first.parent().parent() : first.parent();
  const Node list = assignment.is("for") ? assignment : assignment.parent();
  if (!assignment.is("for") &&
      !(assignment.is("assignment") && list.is_any({"body_statement", "block_body", "then", "else", "do"})))
    return false;
  return std::ranges::all_of(uses_of(first.text(), scope), [&](Node use) {
    Node statement = use;
    while (statement && statement.parent() != list) statement = statement.parent();
    return use == first ||
           (statement && !assignment.field("right").contains(use) && !statement.is_any({"rescue", "ensure"}));
  });
}

Node leftmost(Node node) {
  while (node.is("binary") && node.field("operator").is("<<")) node = node.field("left");
  return node;
}

bool is_new_string(Node node) {
  if (node.is("unary")) return node.field("operator").is("+") && node.child(0).is("string");
  if (is_call(node))
    return node.text() == "String.new" || (node.field("receiver").is("string") && node.field("method").text() == "dup");
  return node.is("string") && root_of(node).text().find("frozen_string_literal") == std::string_view::npos;
}

// Whether no other name can see the string in this variable until after the last `<<` on it.
bool is_private_buffer(Node name) {
  const Node method = enclosing(name, {"method", "singleton_method"});
  size_t last_change = 0, first_escape = SIZE_MAX;
  for (const Node use : uses_of(name.text(), method)) {
    Node whole = use;
    while (whole.role() == "left" && leftmost(whole.parent()) == use) whole = whole.parent();
    if (is_target(use)) {
      if (!use.parent().is("assignment") || !is_new_string(use.parent().field("right")) || is_used(use.parent()))
        return false;
    } else if (whole != use) {
      while (whole.parent() != method.field("body") && whole.parent() != method) whole = whole.parent();
      last_change = whole.end();
    } else if (use.role() != "receiver" ||
               !is_among(use.parent().field("method").text(), {"empty?", "length", "size"})) {
      first_escape = std::min(first_escape, use.begin());
    }
  }
  return first_escape >= last_change;
}

}  // namespace

void Reader::declare_locals(Node scope) {
  std::vector<std::string_view> seen;
  for (const Node name : scope.field("body").descendants()) {
    if (name.is_any({"regex", "in_clause", "match_pattern", "test_pattern", "lambda"}) || name.text() == "binding") {
      if (!name.is("regex") || name.text().find("(?<") != std::string_view::npos)
        b_.refuse(name, "`" + std::string(name.text().substr(0, 40)) + "`, which may bind variables");
    }
    if (!name.is("identifier") || !is_target(name) ||
        enclosing(name, {"method", "singleton_method", "block", "do_block"}) != scope)
      continue;
    const auto is_it = [&](Node formal) { return formal.is("identifier") && formal.text() == name.text(); };
    if (std::ranges::count(seen, name.text()) || std::ranges::any_of(scope.field("parameters").descendants(), is_it))
      continue;
    seen.push_back(name.text());
    if (local_around(scope, name)) continue;
    const Var variable =
        scope.kind().ends_with("method") ? b_.declare(name.text(), name) : b_.hidden(name.text(), name);
    locals_.add(scope, name.text(), variable);
    declared_at_[variable] = name.begin();
    if (!is_set_first(name, scope)) b_.assign(variable, null());
  }
}

// A name is a variable from its first assignment onwards, in the order written.
std::optional<Var> Reader::local_around(Node inner, Node name) {
  for (Node scope = inner.parent(); scope; scope = scope.parent()) {
    const std::optional<Var> found = is_scope(scope) ? locals_.in(scope, name.text()) : std::nullopt;
    if (found && declared_at_[*found] <= name.begin()) return found;
  }
  return std::nullopt;
}

std::optional<Var> Reader::local(Node name) {
  return name.is_any({"identifier", "hash_key_symbol"}) ? local_around(name, name) : std::nullopt;
}

Var Reader::variable(Node name) {
  const std::optional<Var> found = local(name);
  if (!found) unsupported(name, "changing `" + std::string(name.text()) + "`, which is no local variable");
  return *found;
}

Expr Reader::object(Node where) {
  if (!self_) unsupported(where);
  return b_.read(*self_);
}

void Reader::spread(const std::vector<Node>& targets, const Expr& given) {
  each_shape(b_, given, [&](const Expr& whole) {
    if (whole.is(Sort::Opaque) || whole.type().wire == Wire::Typed) unsuited("=", {whole});
    std::vector<Expr> items = is_internal(whole, "pair")                                        ? parts_of(whole)
                              : whole->op == Op::MakeList && !is_reference(whole.type().item()) ? whole->operands
                                                                                                : std::vector{whole};
    if (whole.is(Sort::List) && items.size() == 1 && items.front().type() == whole.type()) {
      items.clear();
      for (size_t at = 0; at < targets.size(); ++at) items.push_back(element(whole, {integer(at)}));
    }
    items.resize(targets.size(), null());
    for (size_t at = 0; at < targets.size(); ++at) assign(targets[at], items[at]);
  });
}

void Reader::assign(Node target, const Expr& given) {
  if (target.is_any({"left_assignment_list", "destructured_left_assignment", "destructured_parameter"})) {
    return spread(target.children(), given);
  }
  // Ruby 3.1 changed when the indexes of a multiple assignment are computed.
  const Node index = target.child(1);
  if (target.is("element_reference") && !target.child(2) && index.is_any({"integer", "simple_symbol"}))
    return store(target, value(index), given);
  if (target.is("instance_variable") && self_ && object(target).type().field(target.text().substr(1)))
    return b_.change(*self_, with_field(object(target), target.text().substr(1), outward(given)));
  if (!target.is("identifier")) unsupported(target);
  b_.assign(variable(target), given);
}

void Reader::store(Node target, const Expr& key, const Expr& given) {
  const Var changed = variable(target.field("object"));
  if (std::ranges::any_of(target.parent().descendants(),
                          [&](Node each) { return each.text() == target.field("object").text() && is_target(each); }))
    unsupported(target);
  share(outward(given));
  const Expr after = b_.split(b_.read(changed), key, [&](const Expr& whole, const Expr& index) {
    if (is_plain(whole, Sort::List) && is_plain(index, Sort::Int)) {
      const Expr at = from_either_end(index, whole);
      b_.unsupported_if(at < integer(0) || at > length(whole), "assigning beyond the end of an array");
      return b_.choose(
          at < length(whole),
          [&] {
            return make(Op::Store, {whole, at, given});
          },
          [&] { return appended(whole, given); });
    }
    const std::optional<std::string> name = known_text(index);
    const Wire wire = index.type().wire == Wire::Symbol ? Wire::Symbols : Wire::Plain;
    const bool empty = is_plain(whole, Sort::Record) && whole.type().fields.empty();
    if (!name || !(empty || (whole.is(Sort::Record) && whole.type().wire == wire))) unsuited("[]=", {whole, index});
    return empty ? table({index}, {given}) : with_field(whole, *name, given);
  });
  b_.change(changed, after);
}

Expr Reader::assignment(Node node) {
  const Node target = node.field("left"), source = node.field("right");
  if (target.is("element_reference") && !target.child(2)) {
    const Expr key = value(target.child(1));
    Expr given = value(source);
    store(target, key, given);
    return given;
  }
  if (target.is("left_assignment_list") && source.is("right_assignment_list") && !is_used(node)) {
    std::vector<Expr> given = values(source.children());
    given.resize(target.children().size(), null());
    for (size_t at = 0; at < given.size(); ++at) assign(target.child(at), given[at]);
    return null();
  }
  Expr given = value(source);
  assign(target, given);
  return is_reference(given.type()) && target.is("identifier") ? value(target) : given;
}

Expr Reader::operator_assignment(Node node) {
  const Node target = node.field("left");
  std::string_view symbol = node.field("operator").kind();
  symbol.remove_suffix(1);
  const bool indexed = target.is("element_reference") && !target.child(2);
  const Node holder = indexed ? target.field("object") : target;
  if (!holder.is("instance_variable")) variable(holder);
  const Expr key = indexed ? value(target.child(1)) : Expr();
  const Expr before = indexed ? element(value(holder), {key}) : value(holder);
  const bool lazy = symbol == "||" || symbol == "&&";
  const Yield update = [&] {
    const Expr operand = value(node.field("right"));
    Expr after = lazy ? operand : binary(b_, node, symbol, before, operand);
    indexed ? store(target, key, after) : assign(target, after);
    return is_reference(after.type()) && !indexed ? value(target) : after;
  };
  return lazy ? logical(symbol, before, update) : update();
}

// `<<`, which shifts a number but changes an array or a string.
Expr Reader::append(Node node) {
  const Expr left = value(node.field("left")), right = value(node.field("right"));
  const Node name = leftmost(node);
  return b_.split(left, [&](const Expr& whole) {
    if (!is_plain(whole, Sort::List) && !is_plain(whole, Sort::String)) return binary(b_, node, "<<", whole, right);
    const Var changed = variable(name);
    for (const Node each : node.field("right").descendants()) {
      if (each.text() == name.text() && (is_target(each) || (whole.is(Sort::String) && each.role() == "left")))
        unsupported(node);
    }
    if (whole.is(Sort::List)) {
      b_.change(changed, outward(appended(whole, right)));
      return b_.read(changed);
    }
    const bool chained = node.role() == "left" && leftmost(node.parent()) == name;
    if (!is_private_buffer(name) ||
        (is_used(node) && !chained && node.parent().parent() != enclosing(node, {"method", "singleton_method"}))) {
      unsupported(node, "changing a string that another name may refer to");
    }
    b_.assign(changed, binary(b_, node, "+", whole, right));
    return b_.read(changed);
  });
}

}  // namespace understudy::ruby
