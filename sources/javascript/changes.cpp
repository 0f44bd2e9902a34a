// Changing an array, a collection or an object in place.
#include <algorithm>

#include "sources/javascript/collections.hpp"
#include "sources/javascript/reader.hpp"

namespace understudy::javascript {

using namespace ir;

namespace {

// Whether this use of a parameter leaves what its field `key` holds with no other name.
bool keeps_to_itself(Node use, std::string_view key) {
  const Node member = use.parent(), link = member.parent();
  if (use.role() == "pattern" || member.is("return_statement")) return true;
  if (!member.is("member_expression") || member.role() == "function") return false;
  if (member.field("property").text() != key || link.is("spread_element")) return true;
  if (member.role() != "object") return false;
  return link.role() != "function" || link.parent().parent().is("expression_statement") ||
         is_among(link.field("property").text(),
                  {"push", "pop", "shift", "delete", "has", "get", "includes", "indexOf", "slice", "at"});
}

// The positions between which `splice` takes items out.
std::pair<Expr, Expr> spliced(Builder& builder, Node call, const Expr& list, const Arguments& all) {
  if (all.size() < 2) unsupported(call);
  const Expr from = length(clamped_slice(list, {}, to_integer(builder, all[0])));
  return {from, lesser(from + greater(to_integer(builder, all[1]), integer(0)), length(list))};
}

Expr changed_list(Builder& builder, Node call, Expr list, std::string_view name, const Arguments& all) {
  if (!list.is(Sort::List)) unsupported(call);
  if (name == "push") {
    for (const Expr& item : all) list = appended(list, item);
    return copied(list);
  }
  if (name == "unshift") return make(Op::Concat, {make(Op::MakeList, all), list});
  if (name == "fill" && all.size() == 1) return make(Op::Repeat, {all[0], length(list)});
  if (name == "splice") {
    const auto [from, to] = spliced(builder, call, list, all);
    const Expr start =
        make(Op::Concat, {make(Op::Slice, {list, integer(0), from}), make(Op::MakeList, {all.begin() + 2, all.end()})});
    return make(Op::Concat, {start, make(Op::Slice, {list, to, length(list)})});
  }
  if (name == "pop") return clamped_slice(list, {}, integer(-1));
  if (name == "shift") return clamped_slice(list, integer(1), {});
  if (name != "reverse" || !builder.sources().is_for_contracts) unsupported(call);
  return make(Op::Reversed, {list});
}

// Whether the two are alike but that one names `a` where the other names `b`, and neither names both.
bool are_mirrored(Node left, Node right, std::string_view a, std::string_view b) {
  const std::vector<Node> ours = left.tokens(), theirs = right.tokens();
  if (left.kind() != right.kind() || is_function(left)) return false;
  if (left.is("identifier") && (is_among(left.text(), {a, b}) || is_among(right.text(), {a, b})))
    return left.text() == a && right.text() == b;
  if (ours.empty()) return left.text() == right.text();
  return std::ranges::equal(ours, theirs, [&](Node x, Node y) { return are_mirrored(x, y, a, b); });
}

}  // namespace

Reader::Reference Reader::changeable(Node node) {
  node = bare(node);
  if (node.parent().text().find("?.") != std::string_view::npos) unsupported(node.parent());
  const Node holder = node.is("member_expression") ? node.field("object") : node;
  if (!holder.is_any({"identifier", "this"})) {
    const auto held = std::make_shared<Expr>(value(node));
    if (!(*held)->identities.empty())
      unsupported(node, "changing `" + std::string(node.text()) + "`, which another name may refer to");
    return {[held] { return *held; }, [held](const Expr& given) { *held = given; }};
  }
  const Var variable = local(holder);
  const std::string_view key = node.field("property").text();
  if (holder != node) {
    const auto is_safe = [&](Node use) { return keeps_to_itself(use, key); };
    const std::string what = "changing `" + std::string(node.text()) + "`, which another name may refer to";
    if (!b_.sources().is_for_contracts || variable >= arguments_ || !running_.empty() ||
        !std::ranges::all_of(uses_of(entry_, holder.text()), is_safe))
      unsupported(node, what);
    // A caller may hold what the field does.
    if (!b_.is_outermost()) b_.refuse(node, what);
  }
  return {[=, this] { return key.empty() ? b_.read(variable) : property(b_, b_.read(variable), key); },
          [=, this, assignments = b_.assignments_to(variable)](const Expr& given) {
            if (b_.assignments_to(variable) != assignments) unsupported(node.parent());
            if (key.empty()) return b_.change(variable, given);
            b_.change(variable, b_.split(b_.read(variable),
                                         [&](const Expr& each) { return with_member(b_, each, b_.text(key), given); }));
          }};
}

// `const b = a`, where neither is ever assigned again, makes a second name for one variable.
bool Reader::is_alias(Node declarator) {
  const Node name = declarator.field("name"), given = bare(declarator.field("value"));
  const std::optional<Var> variable = given.is("identifier") ? b_.find(given.text()) : std::nullopt;
  if (!variable || !name.is("identifier") || !is_reference(b_.type_of(*variable)) || is_havoc(declarator.parent()) ||
      !declarator.parent().parent().is("statement_block"))
    return false;
  const auto is_var = [](Node each) { return each.has_token("var"); };
  if (std::ranges::any_of(entry_.descendants(), is_var) ||
      std::ranges::any_of(uses_of(entry_, name.text()), is_target) ||
      std::ranges::any_of(uses_of(entry_, given.text()), is_target))
    return false;
  b_.read(*variable);
  b_.bind(name.text(), *variable);
  return true;
}

// A comparator must have the form `(a, b) => KEY(a) - KEY(b)`, or that with the two exchanged.
Expr Reader::sorted(Node call, const Expr& list) {
  const Node comparator = bare(call.field("arguments").child(0)), body = bare(comparator.field("body"));
  if (!list.is(Sort::List) || !b_.sources().is_for_contracts || call.field("arguments").child(1)) unsupported(call);
  if (!comparator && list.type().item().is(Sort::String)) return make(Op::SortedBy, {list, list});
  const std::vector<Node> names = bound_names(comparator.field("parameters"));
  const auto is_name = [](Node each) { return each.is("identifier") || each.field("pattern").is("identifier"); };
  if (!comparator.is("arrow_function") || comparator.has_token("async") || names.size() != 2 ||
      !std::ranges::all_of(parameters_of(comparator), is_name) || !body.is("binary_expression") ||
      !body.field("operator").is("-"))
    unsupported(call);
  const Node left = body.field("left"), right = body.field("right");
  const bool ascends = are_mirrored(left, right, names[0].text(), names[1].text());
  const auto has_effect = [](Node each) {
    return each.is_any({"assignment_expression", "augmented_assignment_expression", "update_expression"}) ||
           (each.is("call_expression") && !each.text().starts_with("Math."));
  };
  if ((!ascends && !are_mirrored(right, left, names[0].text(), names[1].text())) ||
      std::ranges::any_of(left.descendants(), has_effect))
    unsupported(call);
  const Expr keys = mapped(b_, call, list, [&](const Expr& item, const Expr&) {
    Expr key;
    b_.scoped([&] {
      const Node name = names[ascends ? 0 : 1];
      b_.assign(b_.declare(name.text(), name), item);
      key = to_number(b_, value(left));
    });
    return ascends ? key : -key;
  });
  return make(Op::SortedBy, {list, keys});
}

Expr Reader::changing_method(Node node) {
  const Node callee = bare(node.field("function"));
  const std::string_view name = callee.field("property").text();
  if (callee.has_token("optional_chain")) unsupported(node);
  const Reference target = changeable(callee.field("object"));
  const Node first = node.field("arguments").child(0);
  const bool extends = name == "push" && first.is("spread_element") && !node.field("arguments").child(1);
  if (extends) b_.assume("No array that is spread into a call is too long for the stack.");
  const Arguments given = name == "sort" ? Arguments() : extends ? Arguments{value(first.child(0))} : arguments(node);
  const Expr before = target.get();
  const Expr after = b_.split(before, [&](const Expr& each) {
    if (extends && (!each.is(Sort::List) || !given[0].is(Sort::List))) unsupported(node);
    if (extends) return copied(make(Op::Concat, {each, given[0]}));
    if (is_collection(each)) return changed_collection(b_, node, each, name, given);
    return name == "sort" ? sorted(node, each) : changed_list(b_, node, each, name, given);
  });
  if (after.is(Sort::Never)) return after;
  Expr result;
  if (name == "clear" || node.parent().is("expression_statement")) {
    result = undefined();
  } else if (name == "push" || name == "unshift") {
    result = from_integer(length(after));
  } else if (name == "splice") {
    const auto [from, to] = spliced(b_, node, before, given);
    result = make(Op::Slice, {before, from, to});
  } else if (name == "delete") {
    result = b_.split(before, [&](const Expr& each) { return collection_method(b_, node, each, "has", given); });
  } else if (name == "pop" || name == "shift") {
    result = b_.split(before, [&](const Expr& each) {
      return element(b_, each, name == "pop" ? from_integer(length(each) - integer(1)) : number(0));
    });
  }
  target.set(after);
  return result ? result : target.get();
}

Expr Reader::deletion(Node node) {
  const Node member = bare(node.field("argument")), name = member.field("property");
  if (!member.is_any({"member_expression", "subscript_expression"}) || member.has_token("optional_chain"))
    unsupported(node);
  const Reference target = changeable(member.field("object"));
  const Expr key = name ? b_.text(name.text()) : value(member.field("index"));
  target.set(b_.split(target.get(), [&](const Expr& each) { return without_member(b_, each, key); }));
  return truth(true);
}

}  // namespace understudy::javascript
