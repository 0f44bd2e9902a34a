#include "sources/scripting/control.hpp"

#include <algorithm>

namespace understudy::scripting {

std::optional<Var> Locals::in(Node scope, std::string_view name) const {
  const auto found = std::find_if(all_.rbegin(), all_.rend(),
                                  [&](const Local& each) { return each.scope == scope && each.name == name; });
  return found == all_.rend() ? std::nullopt : std::optional(found->variable);
}

Expr with_cleanup(Builder& builder, Node where, Jumps& jumps, const Yield& body, const Body& cleanup) {
  const Loops loops(builder, where);
  const Var way = loops.variable("way out", integer(0));
  // What is left to do after the cleanup, for each way out.
  std::vector<Body> sequels;
  Expr result = never();
  builder.labelled([&](Label end) {
    const auto deferred = [&](const Visit& jump) -> Visit {
      if (!jump) return {};
      return [&, jump](const Expr& value) {
        const Var held = loops.variable("held " + std::to_string(sequels.size()), value);
        sequels.emplace_back([&builder, jump, held] { jump(builder.read(held)); });
        builder.assign(way, integer(sequels.size()));
        builder.leave(end);
      };
    };
    const Setting<Jumps> inner(jumps, {deferred(jumps.returns), deferred(jumps.breaks), deferred(jumps.continues)});
    builder.attempt([&] { result = body(); },
                    [&](const Expr& type, const Expr& message) {
                      deferred([&builder](const Expr& error) { builder.raise(part(error, 0), part(error, 1)); })(
                          internal("error", {type, message}));
                    });
  });
  cleanup();
  for (size_t at = 0; at < sequels.size(); ++at) builder.when(equal(builder.read(way), integer(at + 1)), sequels[at]);
  return result;
}

Expr short_circuit(Builder& builder, bool needs_both, const Expr& left, const Yield& right) {
  const Yield decided = [&] { return truth(!needs_both); };
  return builder.choose(left, needs_both ? right : decided, needs_both ? decided : right);
}

std::vector<Expr> values_of(const std::vector<Node>& nodes, const std::function<Expr(Node)>& value) {
  std::vector<Expr> all;
  all.reserve(nodes.size());
  for (const Node node : nodes) all.push_back(value(node));
  return all;
}

Expr interpolated(Builder& builder, Node literal, const std::vector<std::string>& pieces,
                  const std::function<Expr(Node)>& filled) {
  Expr result = builder.text(pieces.front());
  size_t next = 1;
  for (const Node hole : literal.children()) {
    if (hole.is("interpolation"))
      result = concatenated(concatenated(result, filled(hole)), builder.text(pieces.at(next++)));
  }
  return result;
}

Expr is_error_of(Builder& builder, const Expr& type, std::string_view wanted, const Ancestry& ancestry) {
  Expr matches = truth(false);
  for (const auto& entry : ancestry) {
    auto at = ancestry.find(entry.first);
    for (size_t steps = 0; at != ancestry.end() && at->first != wanted && steps < ancestry.size(); ++steps) {
      at = ancestry.find(at->second);
    }
    if (at != ancestry.end() && at->first == wanted) matches = matches || equal(type, builder.text(entry.first));
  }
  return matches;
}

Node root_of(Node node) {
  while (node.parent()) node = node.parent();
  return node;
}

std::string file_text(Node node) {
  const Node root = root_of(node);
  return {root.text().data() - root.begin(), root.end()};
}

Node enclosing(Node node, std::initializer_list<std::string_view> kinds) {
  for (node = node.parent(); node && !node.is_any(kinds);) node = node.parent();
  return node;
}

std::vector<Node> fields_of(Node node, std::string_view role) {
  std::vector<Node> found = node.tokens();
  std::erase_if(found, [&](Node token) { return token.role() != role; });
  return found;
}

}  // namespace understudy::scripting
