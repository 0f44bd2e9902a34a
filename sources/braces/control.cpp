#include "sources/braces/control.hpp"

#include <algorithm>

#include "sources/ir/setting.hpp"

namespace understudy::braces {
namespace {

bool has_label(Node statement, std::string_view label) {
  for (Node outer = statement.parent(); outer.is("labeled_statement"); outer = outer.parent()) {
    if (outer.child(0).text() == label) return true;
  }
  return false;
}

}  // namespace

Node root_of(Node node) { return node.parent() ? root_of(node.parent()) : node; }

Node unbracketed(Node expression) {
  return expression.is("parenthesized_expression") ? unbracketed(expression.child(0)) : expression;
}

Node with_brackets(Node expression) {
  return expression.parent().is("parenthesized_expression") ? with_brackets(expression.parent()) : expression;
}

bool is_assigned(Node expression) {
  const Node whole = with_brackets(expression), user = whole.parent();
  // The C grammar reads `-n++` as `(-n)++`.
  if (user.is("unary_expression")) return user.parent().is("update_expression");
  return user.is("update_expression") || (user.is("assignment_expression") && whole.role() == "left");
}

bool assigns(Node within, std::string_view name) {
  return std::ranges::any_of(within.descendants(), [&](Node node) { return node.text() == name && is_assigned(node); });
}

std::vector<Node> fields_of(Node node, std::string_view role) {
  std::vector<Node> found = node.children();
  std::erase_if(found, [&](Node child) { return child.role() != role; });
  return found;
}

void Control::statement(Node node) {
  builder_.statement(node, [&] { dispatch(node); });
}

void Control::dispatch(Node node) {
  if (!node || node.is(";")) return;
  if (node.is_any({"block", "compound_statement", "constructor_body"})) {
    builder_.scoped([&] {
      block(node);
      builder_.note(node.tokens().back());
    });
  } else if (node.is("expression_statement")) {
    if (node.child(0)) effect(node.child(0));
  } else if (node.is("if_statement")) {
    const Node other = node.field("alternative");
    builder_.when(
        condition(node.field("condition")), [&] { statement(node.field("consequence")); },
        [&] {
          if (other) statement(other.is("else_clause") ? other.child(0) : other);
        });
  } else if (node.is_any({"while_statement", "do_statement", "for_statement"})) {
    builder_.scoped([&] { loop(node); });
  } else if (node.is_any({"break_statement", "continue_statement"})) {
    jump(node);
  } else {
    own_statement(node);
  }
}

void Control::block(Node node) {
  for (const Node child : node.children()) statement(child);
}

void Control::loop(Node node) {
  for (const Node part : node.children()) {
    if (!is_among(part.role(), {"init", "initializer"})) continue;
    part.kind().ends_with("declaration") ? own_statement(part) : effect(part);
  }
  const Node test = node.field("condition");
  const Yield holds = test ? Yield([&] { return condition(test); }) : Yield();
  const Pass pass = [&](Exits exits) { within(node, exits.end, exits.next, [&] { statement(node.field("body")); }); };
  if (node.is("do_statement")) return do_while_loop(builder_, pass, holds);
  while_loop(builder_, holds, pass, [&] {
    for (const Node update : fields_of(node, "update")) effect(update);
  });
}

void Control::within(Node loop, Label end, std::optional<Label> next, const Body& body) {
  const Setting<std::vector<Target>> inner(targets_, targets_);
  targets_.push_back({loop, end, next});
  body();
}

void Control::jump(Node node) {
  const bool goes_on = node.is("continue_statement");
  const std::string_view label = node.child(0).text();
  for (auto target = targets_.rbegin(); target != targets_.rend(); ++target) {
    const bool is_plain = target->next || target->statement.kind().starts_with("switch_");
    if (label.empty() ? !is_plain : !has_label(target->statement, label)) continue;
    if (!goes_on) return builder_.leave(target->end);
    if (const std::optional<Label> next = target->next) return builder_.leave(*next);
  }
  unsupported(node);
}

void Control::sections(Node node, const std::vector<Section>& all) {
  std::vector<Case> cases;
  cases.reserve(all.size());
  for (const Section& section : all) {
    const auto run = [&](Node each) {
      if (!each.kind().ends_with("declaration")) return statement(each);
      // Later sections can name what this declares, without having come past it.
      try {
        own_statement(each);
      } catch (const Unsupported& problem) {
        builder_.refuse(each, problem.what);
      }
    };
    cases.push_back({section.matches, [&, run](Label end) {
                       within(node, end, {}, [&] { std::ranges::for_each(section.statements, run); });
                       if (section.breaks) builder_.leave(end);
                     }});
  }
  builder_.scoped([&] { fall_through(builder_, cases); });
}

Expr Control::short_circuit(Node node, const std::function<Expr(Node)>& test) {
  const bool is_or = node.field("operator").text() == "||";
  const Yield rest = [&] { return test(node.field("right")); }, settled = [&] { return truth(is_or); };
  return builder_.choose(test(node.field("left")), is_or ? settled : rest, is_or ? rest : settled);
}

Control::Chosen Control::chosen(const Expr& test, const Yield& first, const Yield& second) {
  Chosen found;
  std::optional<Unsupported> failure;
  found.value = builder_.inlined([&](const auto& give) {
    const auto side = [&](const Yield& yield, Type& type) {
      try {
        const Expr value = yield();
        type = value.type();
        give(value);
      } catch (const Unsupported& problem) {
        failure = problem;
        throw;
      }
    };
    builder_.when(
        test, [&] { side(first, found.first); }, [&] { side(second, found.second); });
  });
  if (failure) throw Unsupported(*failure);
  return found;
}

}  // namespace understudy::braces
