// JavaScript's assignments and patterns.
#include "sources/javascript/collections.hpp"
#include "sources/javascript/reader.hpp"
#include "sources/lexicon.hpp"

namespace understudy::javascript {

using namespace ir;

Var Reader::local(Node node) {
  const std::optional<Var> found =
      node.is("this") || node.kind().find("identifier") != std::string::npos ? b_.find(node.text()) : std::nullopt;
  if (!found) unsupported(node, "changing `" + std::string(node.text()) + "`, which is no local variable");
  return *found;
}

Reader::Reference Reader::reference(Node node) {
  node = bare(node);
  if (!node.is_any({"member_expression", "subscript_expression"})) {
    const Var variable = local(node);
    if (constants_.contains(variable)) unsupported(node, "assigning to a constant");
    return {[this, node] { return name(node); }, [this, variable](const Expr& given) { b_.assign(variable, given); }};
  }
  const Reference holder = changeable(node.field("object"));
  const Node name = node.field("property");
  const Expr whole = holder.get(), key = name ? b_.text(name.text()) : value(node.field("index"));
  // What a class does not declare as a field may be a setter.
  if (bare(node.field("object")).is("this") && !whole.type().field(name.text())) unsupported(node);
  const auto stored = [=, this](const Expr& each, const Expr& given) {
    if (!each.is(Sort::List)) return with_member(b_, each, key, given);
    if (!key.is(Sort::Float)) unsupported(node.parent());
    const Expr at = make(Op::ToInteger, {key});
    b_.hazard_if(!is_whole(key) || !is_within(at, each), "an index is out of range");
    // A contract has just forbidden the one place that makes the array longer.
    const Expr fits = b_.sources().is_for_contracts ? truth(true) : at < length(each);
    b_.unsupported_if(!is_whole(key) || at < integer(0) || pick(fits, at >= length(each), at > length(each)),
                      "writing outside an array");
    return pick(fits, make(Op::Store, {each, at, given}), appended(each, given));
  };
  return {[=, this] { return name ? property(b_, whole, name.text()) : element(b_, whole, key, true); },
          [=, this](const Expr& given) {
            holder.set(b_.split(holder.get(), [&](const Expr& each) { return stored(each, given); }));
          }};
}

Expr Reader::assignment(Node node) {
  const Node left = node.field("left");
  const Yield right = [&] { return value(node.field("right")); };
  if (left.is_any({"array_pattern", "object_pattern"})) {
    const Expr given = right();
    if (!node.parent().is("expression_statement")) unsupported(node.parent());
    destructure(left, given, false);
    return given;
  }
  const Reference target = reference(left);
  const auto stored = [&](const Expr& given) {
    target.set(given);
    // The object now has a name, so a use of this value gives it a second one.
    if (is_reference(given.type()) && !node.parent().is("expression_statement")) unsupported(node.parent());
    return given;
  };
  if (node.is("assignment_expression")) return stored(right());
  const std::string_view written = node.field("operator").text(), op = written.substr(0, written.size() - 1);
  const Expr before = target.get();
  if (is_among(op, {"&&", "||", "??"})) return logical(b_, op, before, [&] { return stored(right()); });
  return stored(binary(b_, op, before, right()));
}

Expr Reader::update(Node node) {
  const Reference target = reference(node.field("argument"));
  const std::string_view op = node.field("operator").text().substr(1);
  const Expr before =
      b_.split(target.get(), [&](const Expr& each) { return each.is(Sort::Int) ? each : to_number(b_, each); });
  const Expr after = b_.split(before, [&](const Expr& each) {
    return binary(b_, op, each, each.is(Sort::Int) ? constant(kBigInt, 1) : number(1));
  });
  target.set(after);
  return node.tokens().front().role() == "operator" ? after : before;
}

Expr Reader::or_default(const Expr& given, Node fallback) {
  if (!fallback) return given;
  return b_.split(given, [&](const Expr& each) { return each.type() == kUndefined ? value(fallback) : each; });
}

void Reader::destructure_object(Node pattern, const Expr& given, bool declares) {
  std::vector<Expr> taken;
  for (Node each : pattern.children()) {
    if (each.is("rest_pattern")) {
      Expr rest = b_.split(given, [&](const Expr& object) {
        return with_members(b_, each, make(Op::MakeRecord, record_type({}, {}), {}), object);
      });
      for (const Expr& key : taken)
        rest = b_.split(rest, [&](const Expr& left) { return without_member(b_, left, key); });
      return destructure(each.child(0), rest, declares);
    }
    const Node key = each.field("key") ? each.field("key") : each.field("left") ? each.field("left") : each;
    const bool is_computed = key.is("computed_property_name");
    const std::optional<std::string> text = is_computed ? std::nullopt : text_of(key);
    if (!text && !is_computed) unsupported(each);
    taken.push_back(text ? b_.text(*text) : value(key.child(0)));
    const Expr part = text ? property(b_, given, *text) : element(b_, given, taken.back());
    destructure(each.is("pair_pattern") ? each.field("value") : each, part, declares);
  }
}

void Reader::destructure(Node pattern, const Expr& given, bool declares) {
  if (pattern.is_any({"assignment_pattern", "object_assignment_pattern"})) {
    return destructure(pattern.field("left"), or_default(given, pattern.field("right")), declares);
  }
  if (pattern.is("object_pattern") && pattern.child(0)) {
    destructure_object(pattern, given, declares);
  } else if (pattern.is("array_pattern") && pattern.child(0)) {
    if (!given.is(Sort::List) && given.type().wire != Wire::Sequence) unsupported(pattern);
    int position = 0;
    for (Node each : pattern.tokens()) {
      position += each.is(",");
      if (each.is("rest_pattern"))
        return destructure(each.child(0), clamped_slice(given, integer(position), {}), declares);
      if (!each.is_any({"[", ",", "]"})) destructure(each, element(b_, given, number(position)), declares);
    }
  } else if (pattern.is_any({"rest_pattern", "object_pattern", "array_pattern"})) {
    unsupported(pattern);
  } else if (declares) {
    if (closures_.contains(local(pattern))) b_.refuse(pattern, "a name for both a function and a variable");
    b_.assign(local(pattern), given);
  } else {
    reference(pattern).set(given);
  }
}

}  // namespace understudy::javascript
