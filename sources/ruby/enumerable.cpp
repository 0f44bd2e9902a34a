// What Ruby's collections yield, and the methods of Enumerable.
#include "sources/ruby/reader.hpp"

namespace understudy::ruby {
namespace {

Expr pair(const Expr& a, const Expr& b) { return internal("pair", {a, b}); }

}  // namespace

Walk Reader::items_of(Node where, const Expr& collection) {
  return [this, where, collection](const Visit& visit) {
    each_shape(b_, collection, [&](const Expr& whole) {
      if (is_plain(whole, Sort::List)) return loops(where).over(whole)(visit);
      if (is_table(whole)) {
        for (const Entry& entry : ordered_entries_of(b_, whole)) visit(pair(entry.key, entry.value));
        return;
      }
      if (!is_range(whole)) unsupported(where, "iterating over " + describe(whole.type()));
      b_.split(part(whole, 0), part(whole, 1), [&](const Expr& from, const Expr& to) {
        if (!is_plain(to, Sort::Int)) unsuited("each", {from, to});
        loops(where).range(from, is_internal(whole, "range") ? to + integer(1) : to, integer(1))(visit);
        return never();
      });
    });
  };
}

Walk Reader::yielded(const Expr& receiver, const Call& call) {
  const std::string& name = call.name;
  const Loops loops = this->loops(call.node);
  const size_t count = call.arguments.size();
  const auto whole = [&](size_t at) {
    Expr given = b_.split(value(call.arguments[at]), [&](const Expr& each) {
      if (!is_plain(each, Sort::Int)) unsuited(name, {each});
      return each;
    });
    return given;
  };
  if (is_plain(receiver, Sort::Int)) {
    if (name == "times" && count == 0) return loops.range(integer(0), receiver, integer(1));
    if (!((name == "upto" || name == "downto") && count == 1) && !(name == "step" && count == 2)) return {};
    const Expr last = whole(0), step = name == "step" ? whole(1) : integer(name == "upto" ? 1 : -1);
    b_.unsupported_if(is_zero(step), "a step of 0");
    const Expr beyond = known_integer(step) ? integer(known_integer(step) > 0 ? 1 : -1)
                                            : pick(step > integer(0), integer(1), integer(-1));
    return loops.range(receiver, last + beyond, step);
  }
  if (is_range(receiver) && name == "step" && count == 1) {
    const Expr step = whole(0), to = part(receiver, 1);
    b_.unsupported_if(step <= integer(0), "a step that is not positive");
    return loops.range(part(receiver, 0), is_internal(receiver, "range") ? to + integer(1) : to, step);
  }
  if (count > 0) return {};
  if (is_plain(receiver, Sort::String)) return name == "each_char" ? loops.over(receiver) : Walk();
  if (is_plain(receiver, Sort::List) && name == "reverse_each") return loops.backwards(receiver);
  if (is_plain(receiver, Sort::List) && name == "each_index") {
    return loops.numbered(loops.over(receiver), integer(0), [](const Expr&, const Expr& at) { return at; });
  }
  if (name == "each" || (name == "each_pair" && is_table(receiver))) return items_of(call.node, receiver);
  return name == "each_with_index" ? loops.numbered(items_of(call.node, receiver), integer(0), pair) : Walk();
}

Walk Reader::enumerator(Node node) {
  if (!is_call(node) || node.field("block") || !node.field("receiver") || node.field("operator").is("&.")) return {};
  const Call call(node);
  if (call.block || !is_among(call.name, {"times", "upto", "downto", "step", "each", "each_char", "each_index",
                                          "each_with_index", "reverse_each"})) {
    return {};
  }
  Walk found = yielded(value(node.field("receiver")), call);
  if (!found) unsupported(node);
  return found;
}

Expr Reader::inject(const Walk& items, const Call& call) {
  std::vector<Node> arguments = call.arguments;
  Call step = call;
  if (!call.block && !arguments.empty() && arguments.back().is("simple_symbol")) {
    step.block = arguments.back();
    arguments.pop_back();
  }
  if (!step.block || arguments.size() > 1) unsupported(call.node);
  const Binary next = [&](const Expr& so_far, const Expr& item) { return yield(step, {so_far, item}); };
  return arguments.empty() ? loops(call.node).reduce(items, next, null)
                           : loops(call.node).fold(items, value(arguments[0]), next);
}

// The methods that ask of each item whether it passes.
std::optional<Expr> Reader::search(const Walk& items, const Call& call) {
  const std::string& name = call.name;
  const Loops loops = this->loops(call.node);
  if (!is_among(name, {"select", "filter", "reject", "find", "detect", "find_index", "index", "include?", "count",
                       "any?", "all?", "none?"})) {
    return std::nullopt;
  }
  const bool by_value = is_among(name, {"find_index", "index", "include?", "count"}) && !call.arguments.empty();
  const bool bare = !call.block && !by_value && is_among(name, {"count", "any?", "all?", "none?"});
  call.expect(by_value, by_value, !by_value && !bare);
  const Expr wanted = by_value ? value(call.arguments[0]) : Expr();
  if (by_value) b_.unsupported_if(!equal(outward(wanted), wanted), "looking for NaN");
  const Unary passes = [&](const Expr& item) {
    if (by_value) return same(b_, item, wanted);
    return name == "count" && bare ? truth(true) : truthy(b_, bare ? item : yield(call, {item}));
  };
  const Unary fails = [&](const Expr& item) { return !passes(item); };
  if (is_among(name, {"select", "filter", "reject"}))
    return loops.list(loops.filtered(items, name == "reject" ? fails : passes));
  if (name == "find" || name == "detect") return loops.first(loops.filtered(items, passes), null);
  if (name == "find_index" || name == "index") return loops.position(items, passes, null);
  if (name == "count") return loops.count(loops.filtered(items, passes));
  const Expr found = loops.any(items, name == "all?" ? fails : passes);
  return name == "all?" || name == "none?" ? !found : found;
}

std::optional<Expr> Reader::enumerate(const Walk& items, const Call& call) {
  const std::string& name = call.name;
  const Loops loops = this->loops(call.node);
  const Unary result = [&](const Expr& item) { return yield(call, {item}); };
  if (name == "index" &&
      !call.node.field("receiver").is_any({"identifier", "constant", "array", "string_array", "symbol_array"}))
    return std::nullopt;
  if (std::optional<Expr> found = search(items, call)) return found;
  if (name == "to_a") return call.expect(0, 0), loops.list(items);
  if (name == "map" || name == "collect") return call.expect(0, 0, true), loops.list(Loops::mapped(items, result));
  if (name == "filter_map") {
    call.expect(0, 0, true);
    const Unary kept = [&](const Expr& item) { return truthy(b_, item); };
    return loops.list(Loops::mapped(loops.filtered(Loops::mapped(items, result), kept), without_null));
  }
  if (name == "inject" || name == "reduce") return inject(items, call);
  if (name == "sum") {
    call.expect(0, 1, bool(call.block));
    const Expr start = call.arguments.empty() ? integer(0) : value(call.arguments[0]);
    return sum(b_, call.node, call.block ? Loops::mapped(items, result) : items, start);
  }
  if (is_among(name, {"min", "max", "min_by", "max_by"})) {
    call.expect(0, 0, name.ends_with("_by"));
    const Binary beats = [&](const Expr& a, const Expr& b) {
      return compared(b_, name.starts_with("min") ? "<" : ">", a, b);
    };
    return loops.best(items, call.block ? result : Unary(), beats, null);
  }
  if (name != "sort") return std::nullopt;
  call.expect(0, 0);
  return loops.sorted(items, [&](const Expr& a, const Expr& b) {
    // Ruby's sort is not stable, and equal floats can be told apart.
    if (holds(a.type(), [](const Type& type) { return type.is(Sort::Float); })) unsuited("sort", {a});
    return compared(b_, "<", a, b);
  });
}

}  // namespace understudy::ruby
