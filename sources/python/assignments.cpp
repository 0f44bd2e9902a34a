// What binds a name or changes an object: assignments, and the patterns of `match`.
#include <algorithm>

#include "sources/python/collections.hpp"
#include "sources/python/reader.hpp"

namespace understudy::python {

Var Reader::variable(Node name) {
  const std::optional<Var> found = local(name);
  if (!found) unsupported(name, "changing `" + std::string(name.text()) + "`, which is no local variable");
  return *found;
}

Expr Reader::assignment(Node node) {
  std::vector<Node> targets;
  for (; node.is("assignment"); node = node.field("right")) targets.push_back(node.field("left"));
  if (!node) return null();
  // Values that are unpacked at once are in no tuple, so nothing else refers to them.
  if (targets.size() == 1 && targets[0].is("pattern_list") && node.is("expression_list") &&
      targets[0].children().size() == node.children().size()) {
    const std::vector<Expr> all = values(node.children());
    for (size_t at = 0; at < all.size(); ++at) assign(targets[0].child(at), all[at]);
    return null();
  }
  const bool is_lambda = node.is("lambda") && targets.size() == 1;
  Expr given = is_lambda ? internal("function", {}) : value(node);
  if (targets.size() > 1 && is_reference(given.type())) {
    given = b_.read(loops(node).variable("assigned", given));
  }
  for (const Node target : targets) assign(target, given);
  return given;
}

void Reader::store(Var variable, Node where, const Expr& key, const Expr& value) {
  share(outward(value));
  b_.change(variable, b_.split(b_.read(variable), key, [&](const Expr& whole, const Expr& index) {
    if (is_plain(whole, Sort::List)) {
      const Expr at = on(where).position(whole, on(where).plain(index), "list assignment index out of range");
      return make(Op::Store, {whole, at, value});
    }
    if (is_collection(whole.type())) return with_key(whole, index, value);
    const std::optional<std::string> name = known_text(index);
    if (!name || !is_plain(whole, Sort::Record)) unsuited("[]=", {whole, index});
    return with_field(whole, *name, value);
  }));
}

void Reader::set_field(Var variable, std::string_view name, const Expr& value) {
  b_.change(variable, b_.split(b_.read(variable), [&](const Expr& object) {
    if (object.type().wire != Wire::Object || !object.type().field(name) || class_of(sources_, object.type()).frozen) {
      unsuited("." + std::string(name) + " =", {object});
    }
    return with_field(object, name, outward(value));
  }));
}

void Reader::assign(Node target, const Expr& given) {
  if (target.is("identifier")) return b_.assign(variable(target), given);
  if (target.is("attribute"))
    return set_field(variable(target.field("object")), target.field("attribute").text(), given);
  if (target.is("subscript") && !target.has_token(",")) {
    return store(variable(target.field("value")), target, value(target.field("subscript")), given);
  }
  if (!target.is_any({"pattern_list", "tuple_pattern", "list_pattern"})) unsupported(target);
  const std::vector<Node> targets = target.children();
  if (target.is("tuple_pattern") && targets.size() == 1 && !target.has_token(",")) return assign(targets[0], given);
  each_shape(b_, given, [&](const Expr& whole) {
    std::vector<Expr> items;
    if (is_plain(whole, Sort::List)) {
      b_.unsupported_if(!equal(length(whole), integer(targets.size())), "unpacking a list of another length");
      for (size_t at = 0; at < targets.size(); ++at) items.push_back(item_at(whole, integer(at)));
    } else if (is_tuple(whole)) {
      items = parts_of(whole);
    }
    if (items.size() != targets.size()) unsupported(target, "unpacking " + describe(whole.type()));
    for (size_t at = 0; at < targets.size(); ++at) assign(targets[at], items[at]);
  });
}

void Reader::augmented(Node node) {
  const Node target = node.field("left");
  std::string_view symbol = node.field("operator").kind();
  symbol.remove_suffix(1);
  const bool indexed = target.is("subscript") && !target.has_token(",");
  const Var changed = variable(target.is("identifier") ? target : target.child(0));
  const Expr key = indexed ? value(target.field("subscript")) : Expr();
  const Expr before = indexed ? on(node).item(b_.read(changed), key) : value(target);
  const Expr operand = value(node.field("right"));
  const bool in_place = holds(before.type(), [](const Type& type) { return type.is(Sort::List); });
  if (in_place && !(target.is("identifier") && before.is(Sort::List))) unsupported(node);
  const Expr after = on(node).binary(symbol, before, operand);
  if (in_place) return b_.change(changed, outward(after));
  indexed ? store(changed, node, key, after) : assign(target, after);
}

Expr Reader::matches_all(const std::vector<Node>& patterns, const Expr& value) {
  return b_.split(value, [&](const Expr& whole) {
    if (!is_tuple(whole)) unsuited("match", {whole});
    const auto is_splat = [](Node pattern) { return pattern.child(0).is("splat_pattern"); };
    if (std::ranges::any_of(patterns, is_splat)) unsupported(patterns.front().parent());
    if (whole.type().fields.size() != patterns.size()) return truth(false);
    return b_.inlined([&](const auto& give) {
      for (size_t at = 0; at < patterns.size(); ++at) {
        b_.when(matches(patterns[at], part(whole, at)), {}, [&] { give(truth(false)); });
      }
      give(truth(true));
    });
  });
}

// Captures go to variables of the case, and are assigned only if the whole pattern matches.
Expr Reader::matches(Node pattern, const Expr& given) {
  if (pattern.is("_")) return truth(true);
  if (pattern.is("case_pattern")) return matches(pattern.tokens().back(), given);
  if (pattern.is("union_pattern")) {
    if (!bindings_in(pattern.parent()).empty()) unsupported(pattern);
    Expr any = truth(false);
    for (const Node each : pattern.tokens()) any = each.is_any({"|", "-"}) ? any : any || matches(each, given);
    return any;
  }
  if (pattern.is("tuple_pattern") && pattern.children().size() == 1 && !pattern.has_token(",")) {
    return matches(pattern.child(0), given);
  }
  if (pattern.is_any({"tuple_pattern", "list_pattern"})) return matches_all(pattern.children(), given);
  if (pattern.is_any({"none", "true", "false"})) return on(pattern).compare("is", given, value(pattern));
  if (pattern.is_any({"string", "concatenated_string"})) return on(pattern).same(given, value(pattern));
  if (pattern.is_any({"integer", "float"})) {
    const std::vector<Node> tokens = pattern.parent().tokens();
    const auto at = std::ranges::find(tokens, pattern);
    const bool minus = at != tokens.begin() && std::prev(at)->is("-");
    return on(pattern).same(given, minus ? negated(value(pattern)) : value(pattern));
  }
  if (!pattern.is("dotted_name") || pattern.child(2)) unsupported(pattern);
  if (!pattern.child(1)) {
    const Var captured = loops(pattern).variable("captured", given);
    locals_.add(pattern, "", captured);
    return truth(true);
  }
  const std::optional<Meaning> owner = outer(pattern.child(0));
  if (!owner || owner->is != Meaning::Is::Class) unsupported(pattern);
  const std::optional<Meaning> member = class_member(sources_, owner->node, pattern.child(1).text());
  if (!member) unsupported(pattern);
  return on(pattern).same(given, named(pattern, *member));
}

void Reader::match(Node node) {
  const std::vector<Expr> subjects = values(fields_of(node, "subject"));
  const Expr subject = node.has_token(",") ? tuple(subjects) : subjects.at(0);
  b_.labelled([&](Label end) {
    for (const Node clause : node.field("body").children()) {
      std::vector<Node> patterns = clause.children();
      std::erase_if(patterns, [](Node each) { return !each.is("case_pattern"); });
      b_.when(clause.has_token(",") ? matches_all(patterns, subject) : matches(patterns.at(0), subject), [&] {
        for (const Node pattern : patterns) {
          for (const Node name : bindings_in(pattern)) {
            const std::optional<Var> captured = locals_.in(name.parent(), "");
            if (!captured) unsupported(pattern);
            assign(name, b_.read(*captured));
          }
        }
        b_.when(clause.field("guard") ? condition(clause.field("guard").child(0)) : truth(true), [&] {
          block(clause.field("consequence"));
          b_.leave(end);
        });
      });
    }
  });
}

}  // namespace understudy::python
