// JavaScript's expressions, apart from assignments and calls.
#include "bundles/number.hpp"
#include "sources/grammar.hpp"
#include "sources/ir/setting.hpp"
#include "sources/javascript/collections.hpp"
#include "sources/javascript/reader.hpp"
#include "sources/lexicon.hpp"

namespace understudy::javascript {

using namespace ir;

namespace {

Expr from_enum(Node declaration) {
  Expr all = make(Op::MakeRecord, record_type({}, {}), {});
  for (const Member& each : enum_members(declaration))
    all = with_field(all, each.key, constant(each.value.is(Kind::String) ? kString : kNumber, each.value));
  return all;
}

bool ends_chain(Node link) {
  while (link.parent().is("non_null_expression")) link = link.parent();
  return !is_among(link.role(), {"object", "function"});
}

// Whether this link, or one before it, is reached by `?.`.
bool is_optional(Node link) {
  while (link && !link.has_token("optional_chain"))
    link = link.is("non_null_expression") ? link.child(0) : link.field(link.field("object") ? "object" : "function");
  return static_cast<bool>(link);
}

}  // namespace

Expr Reader::condition(Node node) { return truthy(b_, value(node)); }

Expr Reader::value(Node node) {
  node = bare(node);
  const std::string_view op = node.field("operator").text();
  if (node.is_any({"identifier", "shorthand_property_identifier"})) return name(node);
  if (node.is("this") && b_.find("this")) return b_.read(local(node));
  if (node.is_any({"member_expression", "subscript_expression", "call_expression"})) return link(node);
  if (node.is_any({"assignment_expression", "augmented_assignment_expression"})) return assignment(node);
  if (node.is("update_expression")) return update(node);
  if (node.is("new_expression")) return constructed(node);
  if (op == "in" && b_.sources().is_for_contracts) {
    const Expr key = value(node.field("left"));
    return b_.split(value(node.field("right")), [&](const Expr& object) { return has_member(b_, object, key); });
  }
  if (node.is("array")) return array(node);
  if (node.is("object")) return object(node);
  if (node.is("unary_expression"))
    return op == "delete" ? deletion(node) : unary(b_, op, value(node.field("argument")));
  if (node.is("ternary_expression")) {
    return b_.choose(
        condition(node.field("condition")), [&] { return value(node.field("consequence")); },
        [&] { return value(node.field("alternative")); });
  }
  if (node.is("binary_expression") && op != "in" && op != "instanceof") {
    const Expr left = value(node.field("left"));
    const Yield right = [&] { return value(node.field("right")); };
    return is_among(op, {"&&", "||", "??"}) ? logical(b_, op, left, right) : binary(b_, op, left, right());
  }
  if (!node.is("sequence_expression")) return literal(node);
  Expr last;
  for (Node each : node.children()) last = value(each);
  return last;
}

Expr Reader::literal(Node node) {
  if (node.is_any({"true", "false"})) return truth(node.is("true"));
  if (node.is("null")) return constant(null_type());
  if (node.is("undefined") && !b_.find("undefined")) return undefined();
  if (const std::optional<Value> found = node.is("number") ? number_of(node) : std::nullopt) {
    return found->is(Tag::BigInt) ? constant(kBigInt, Value::from_digits(exact_text(*found)))
                                  : number(to_double(*found));
  }
  const Pieces pieces = node.is_any({"string", "template_string"}) ? node.grammar().lexicon->pieces(node) : Pieces();
  if (pieces.empty()) unsupported(node);
  Expr text = b_.text(pieces[0]);
  size_t next = 1;
  for (Node hole : node.children()) {
    if (!hole.is("template_substitution")) continue;
    text = make(Op::Concat, {text, to_text(b_, value(hole.child(0)))});
    text = make(Op::Concat, {text, b_.text(pieces.at(next++))});
  }
  return text;
}

// For a name, or a member of an imported module, that is not local.
std::optional<Outer> Reader::outer_of(Node node) {
  if (node.is_any({"identifier", "shorthand_property_identifier"})) {
    return b_.find(node.text()) ? std::nullopt : std::optional(resolve(b_.sources(), node));
  }
  const std::optional<Outer> holder =
      node.is("member_expression") ? outer_of(bare(node.field("object"))) : std::nullopt;
  if (!holder) return std::nullopt;
  const std::string key(node.field("property").text());
  if (holder->kind == Outer::Kind::Module) return resolve_export(b_.sources(), holder->node, key);
  if (holder->kind == Outer::Kind::Foreign) {
    return Outer{holder->kind, node, holder->module + (holder->member.empty() ? "" : "." + holder->member), key};
  }
  Node method;
  for (Node each : holder->node.is("class_declaration") ? holder->node.field("body").children() : std::vector<Node>()) {
    if (each.has_token("static") && (each.field("name").text() == key || each.field("property").text() == key))
      method = each;
  }
  return is_function(method) ? std::optional(Outer{Outer::Kind::Function, method}) : std::nullopt;
}

Expr Reader::outer_value(Node node, const Outer& outer) {
  if (outer.kind == Outer::Kind::Unbound) return built_in_value(node, node.text());
  // A contract names it, for its members.
  if (node == entry_ && outer.node.is("enum_declaration")) return from_enum(outer.node);
  if (outer.kind != Outer::Kind::Constant) unsupported(node);
  const bool is_frozen = outer.node.field("function").text() == "Object.freeze";
  const Expr found = b_.outer_constant(
      outer.node, [&] { return value(is_frozen ? outer.node.field("arguments").child(0) : outer.node); });
  if (is_reference(found.type())) {
    Node declarator = outer.node;
    while (bare(declarator) == outer.node) declarator = declarator.parent();
    const std::string own(declarator.field("name").text());
    if (own.empty() || (!is_frozen && is_handed_on(b_.sources(), root_of(outer.node), own)) ||
        is_changed_elsewhere(b_.sources(), root_of(outer.node), own)) {
      unsupported(node, "`" + std::string(node.text()) + "`, which other code may change");
    }
    b_.assume("Nothing changes what `" + own + "` holds after its file has loaded.");
  }
  return found;
}

Expr Reader::name(Node node) {
  const std::optional<Outer> outer = outer_of(node);
  if (outer) return outer_value(node, *outer);
  const Var variable = local(node);
  if (closures_.contains(variable) || caught_.contains(variable)) unsupported(node);
  return b_.read(variable);
}

Expr Reader::link(Node node) {
  const Yield read = [&] { return node.is("call_expression") ? call(node) : member(node); };
  if (!ends_chain(node)) return read();
  const Setting<Give> within(skip_, {});
  if (!is_optional(node)) return read();
  return b_.inlined([&](const Give& give) {
    skip_ = give;
    give(read());
  });
}

void Reader::skip_if_nullish(Node link, const Expr& object) {
  if (!link.has_token("optional_chain")) return;
  if (!skip_) unsupported(link);
  b_.when(is_nullish(object), [&] { skip_(undefined()); });
}

Expr Reader::member(Node node) {
  const Node holder = bare(node.field("object")), key = node.field("property");
  if (const std::optional<Outer> outer = outer_of(node)) return outer_value(node, *outer);
  if (const std::optional<Outer> outer = key ? outer_of(holder) : std::nullopt) {
    if (outer->kind == Outer::Kind::Unbound) return built_in_value(node, node.text());
    if (outer->node.is("enum_declaration")) return field(from_enum(outer->node), key.text());
  }
  if (const auto caught = caught_.find(b_.find(holder.text()).value_or(-1)); caught != caught_.end()) {
    if (key.text() == "message") return caught->second.second;
  }
  const Expr whole = value(holder);
  skip_if_nullish(node, whole);
  return key ? property(b_, whole, key.text()) : subscript(node, whole);
}

Expr Reader::subscript(Node node, const Expr& whole) {
  const Expr index = value(node.field("index"));
  Node outer = node;
  while (bare(outer.parent()) == node) outer = outer.parent();
  const bool has_fallback = (outer.role() == "left" && outer.parent().field("operator").is("??")) ||
                            (outer.role() == "object" && outer.parent().field("optional_chain"));
  return element(b_, whole, index, !has_fallback);
}

Expr Reader::array(Node node) {
  const std::vector<Node> tokens = node.tokens();
  Expr list = make(Op::MakeList, {});
  for (size_t at = 1; at < tokens.size(); ++at) {
    if (tokens[at].is(",") && tokens[at - 1].is_any({",", "["})) unsupported(node, "an array with a hole");
  }
  for (Node each : node.children()) {
    if (!each.is("spread_element")) {
      list = appended(list, value(each));
    } else {
      list = b_.split(value(each.child(0)), [&](const Expr& items) {
        return make(Op::Concat, {list, iterated(items)});
      });
    }
  }
  return list;
}

Expr Reader::object(Node node) {
  Expr record = make(Op::MakeRecord, record_type({}, {}), {});
  for (Node each : node.children()) {
    if (each.is("spread_element")) {
      const Expr source = value(each.child(0));
      record = b_.split(record, source, [&](const Expr& a, const Expr& b) { return with_members(b_, each, a, b); });
      continue;
    }
    const Node key = each.is("pair") ? each.field("key") : each;
    std::optional<std::string> text = key.is("computed_property_name") ? std::nullopt : text_of(key);
    if (const auto whole = key.is("number") ? number_of(key) : std::nullopt; whole && whole->is(Kind::Int)) {
      text = exact_text(*whole);
    }
    if (text ? *text == "__proto__" || text->starts_with('$') : !key.is("computed_property_name")) unsupported(each);
    const Expr name = text ? b_.text(*text) : value(key.child(0));
    const Expr item = value(each.is("pair") ? each.field("value") : each);
    record = b_.split(record, [&](const Expr& so_far) { return with_member(b_, so_far, name, item); });
  }
  return record;
}

}  // namespace understudy::javascript
