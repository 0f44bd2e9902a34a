#include "prove/f4/surroundings.hpp"

#include <fmt/core.h>

#include <set>

#include "prove/f4/effects.hpp"

namespace understudy::f4 {
namespace {

using Kind = ir::Statement::Kind;

// Without comments and layout.
std::string tokens_of(Node node) {
  const std::vector<Node> tokens = node.tokens();
  std::string text(tokens.empty() ? node.text() : "");
  for (const Node token : tokens) text += tokens_of(token) + " ";
  return text;
}

// The unknown calls that a block makes, however indirectly.
void add_events(const Half& half, const ir::Block& block, std::set<size_t>& entered,
                std::map<std::string, ir::Place>& events) {
  for_each_statement(block, [&](const ir::Statement& statement) {
    if (statement.kind == Kind::Event && !statement.callee.target.empty())
      events.try_emplace(statement.callee.name(), statement.place);
    if (statement.kind == Kind::Call && entered.insert(statement.function).second)
      add_events(half, half.translation.functions[statement.function].body, entered, events);
  });
}

struct Guards {
  std::map<std::string, ir::Place> events;
  std::set<std::pair<std::string, std::string>> handlers;  // each event, with the handlers of a function that guards it
};

Guards guards_of(const Half& half, const Options& options) {
  Guards found;
  for (const ir::Function& function : half.translation.functions) {
    std::map<std::string, ir::Place> events;
    std::set<size_t> entered;
    for_each_statement(function.body, [&](const ir::Statement& statement) {
      if (statement.kind == Kind::Try) add_events(half, statement.body, entered, events);
    });
    std::erase_if(events, [&](const auto& each) {
      return tag_of(each.first, false) == "logging" || is_left_out(each.first, false, options);
    });
    std::string handlers;
    for (const Node node : events.empty() ? std::vector<Node>() : function.node.descendants()) {
      if (node.is_any({"except_clause", "catch_clause", "finally_clause", "rescue", "ensure", "rescue_modifier"}))
        handlers += tokens_of(node);
    }
    for (const auto& [name, place] : events) found.handlers.emplace(name, handlers);
    found.events.merge(events);
  }
  return found;
}

// The value that the translated files give to the object that receives a call; absent for a module.
Node making_of(const Half& half, const ir::Callee& callee) {
  const std::string name = callee.target.substr(callee.target.rfind(':') + 1);
  for (const ir::Function& function : half.translation.functions) {
    for (const Node node : half.sources->root_of(function.place.file).descendants()) {
      if (node.is("assignment") && node.field("left").text() == name) return node.field("right");
    }
  }
  return {};
}

}  // namespace

std::string changed_surroundings(const Pair& pair, const Options& options) {
  const auto& [legacy, replacement] = pair.halves;
  Guards before = guards_of(legacy, options), after = guards_of(replacement, options);
  if (before.handlers != after.handlers) {
    const auto& [name, place] = *(after.events.empty() ? before : after).events.begin();
    return fmt::format(
        "{}: the two handle a failure of `{}` with different code, and a proof follows only calls that return",
        place.text(), name);
  }
  for (const auto& [callee, result] : pair.same_language() ? legacy.callees() : decltype(legacy.callees())()) {
    if (callee.target.empty() || is_left_out(callee.name(), false, options)) continue;
    const Node was = making_of(legacy, callee), is = making_of(replacement, callee);
    if (!was || !is || tokens_of(was) == tokens_of(is)) continue;
    return fmt::format("{}: `{}` is now made in another way, so its calls may do something else",
                       replacement.sources->place_of(is).text(), callee.target);
  }
  return "";
}

}  // namespace understudy::f4
