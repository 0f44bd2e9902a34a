// What Python can iterate over, and the built-ins that iterate.
#include <algorithm>

#include "sources/python/collections.hpp"
#include "sources/python/reader.hpp"

namespace understudy::python {

Walk Reader::walk_value(Node where, const Expr& iterable, std::string_view view) {
  return [this, where, iterable, view](const Visit& visit) {
    each_shape(b_, iterable, [&](const Expr& whole) {
      if (is_table(whole) && !is_python2(where)) {
        for (const Entry& entry : ordered_entries_of(b_, whole)) {
          visit(view == "keys" ? entry.key : view == "values" ? entry.value : tuple({entry.key, entry.value}));
        }
      } else if (is_collection(whole.type()) && whole.type().name == "dict" && !is_python2(where)) {
        // So that a change to the dict within the loop is seen.
        Expression entries = *entries_in(whole);
        entries.identities = whole->identities;
        loops(where).over(Expr(std::move(entries)))(
            [&](const Expr& pair) { visit(view == "items" ? tuple(parts_of(pair)) : part(pair, view == "values")); });
      } else if (view == "keys" && (is_plain(whole, Sort::List) || is_plain(whole, Sort::String) || is_tuple(whole))) {
        loops(where).over(whole)(visit);
      } else {
        unsupported(where, "iterating over " + describe(whole.type()));
      }
    });
  };
}

Walk Reader::comprehension(Node node) {
  std::vector<Node> clauses = node.children();
  clauses.erase(clauses.begin());
  const Walk outermost = walk(clauses.at(0).field("right"));
  return [this, node, clauses, outermost](const Visit& visit) {
    for (const Node clause : clauses) {
      if (clause.has_token("async") || clause.has_token(",")) unsupported(clause);
      if (node.is("list_comprehension") && is_python2(node) && enclosing(node, {"function_definition"})) continue;
      for (const Node name : targets_in(clause.field("left")))
        locals_.add(node, name.text(), b_.hidden(name.text(), name));
    }
    const std::function<void(size_t)> from = [&](size_t at) {
      if (at == clauses.size()) return visit(value(node.field("body")));
      if (clauses[at].is("if_clause")) return b_.when(condition(clauses[at].child(0)), [&] { from(at + 1); });
      (at == 0 ? outermost : walk(clauses[at].field("right")))([&](const Expr& item) {
        assign(clauses[at].field("left"), item);
        from(at + 1);
      });
    };
    from(0);
  };
}

std::vector<Expr> Reader::range_bounds(const Arguments& given) {
  given.expect(1, 3);
  std::vector<Expr> bounds = values(given.positional);
  for (Expr& bound : bounds) {
    bound = on(given.call).on_plain(bound, [](const Expr& each) {
      if (!is_plain(each, Sort::Int)) unsuited("range", {each});
      return each;
    });
    if (is_python2(given.call)) b_.assume("No range is too long for Python 2.");
  }
  if (bounds.size() == 1) bounds.insert(bounds.begin(), integer(0));
  if (bounds.size() == 2) bounds.push_back(integer(1));
  b_.raise_if(is_zero(bounds[2]), "ValueError",
              is_python2(given.call) && given.call.field("function").text() == "range"
                  ? "range() step argument must not be zero"
              : is_python2(given.call) ? "xrange() arg 3 must not be zero"
                                       : "range() arg 3 must not be zero");
  return bounds;
}

// Empty if that built-in gives no iterator.
Walk Reader::walk_call(const std::string& name, const Arguments& given) {
  const Loops loops = this->loops(given.call);
  const bool old = is_python2(given.call);
  if (name == "range" || (old && name == "xrange")) {
    const std::vector<Expr> bounds = range_bounds(given);
    return loops.range(bounds[0], bounds[1], bounds[2]);
  }
  if (name == "enumerate") {
    given.expect(1, 2 - given.named.size(), {"start"});
    const Walk items = walk(given.at(0));
    const Node start = given.at(1) ? given.at(1) : given.keyword("start");
    const Expr first = start ? value(start) : integer(0);
    if (!is_plain(first, Sort::Int)) unsuited(name, {first});
    return loops.numbered(items, first, [](const Expr& item, const Expr& number) { return tuple({number, item}); });
  }
  if (name == "reversed") {
    given.expect(1, 1);
    const Node inner = given.at(0);
    if (inner.is("call") && outer(inner.field("function")) && library_name(sources_, inner) == "range") {
      const std::vector<Expr> bounds = range_bounds(Arguments(inner));
      if (known_integer(bounds[2]) != 1) unsupported(inner);
      return loops.range(bounds[1] - integer(1), bounds[0] - integer(1), integer(-1));
    }
    const Expr whole = value(inner);
    if (!is_plain(whole, Sort::List) && !is_plain(whole, Sort::String) && !is_tuple(whole)) unsuited(name, {whole});
    return loops.backwards(whole);
  }
  if (name == "zip") {
    given.expect(1, SIZE_MAX);
    std::vector<Expr> columns = values(given.positional);
    Expr shortest;
    for (Expr& column : columns) {
      if (is_tuple(column)) column = make(Op::MakeList, parts_of(column));
      if (!is_plain(column, Sort::List) && !is_plain(column, Sort::String)) unsuited(name, columns);
      shortest = shortest ? lesser(shortest, length(column)) : length(column);
    }
    return [this, loops, columns, shortest, call = given.call](const Visit& visit) {
      loops.range(integer(0), shortest, integer(1))([&](const Expr& at) {
        std::vector<Expr> row = columns;
        for (Expr& each : row) each = item_at(each, at);
        visit(tuple(row));
      });
      for (const Expr& column : columns) ir::require_unchanged(b_, call, column);
    };
  }
  if (name != "map" && name != "filter") return {};
  given.expect(2, 2);
  const Node callee = given.at(0);
  const Unary result = [this, callee](const Expr& item) { return callee.is("none") ? item : invoke(callee, {item}); };
  if (callee.is("none") && name == "map") unsupported(given.call);
  const Walk items = walk(given.at(1));
  const Walk made =
      name == "map" ? Loops::mapped(items, result)
                    : loops.filtered(items, [=, this](const Expr& item) { return on(callee).truthy(result(item)); });
  return old ? loops.over(loops.list(made)) : made;
}

Walk Reader::walk(Node node) {
  if (node.is("parenthesized_expression")) return walk(node.child(0));
  if (node.is("generator_expression")) return comprehension(node);
  const Node callee = node.is("call") ? node.field("function") : Node();
  const std::optional<Meaning> meaning = outer(node.is("call") ? callee : node);
  if (meaning && meaning->is == Meaning::Is::Class && !callee) {
    std::vector<Expr> members;
    for (const Class::Member& each : class_at(sources_, meaning->node).members) members.push_back(each.member);
    if (!members.empty()) return loops(node).over(tuple(members));
  }
  if (meaning && meaning->is == Meaning::Is::Library && callee) {
    if (Walk found = walk_call(meaning->name, Arguments(node))) return found;
  }
  const std::string_view view = callee.field("attribute").text();
  if (meaning || !is_among(view, {"items", "keys", "values"})) return walk_value(node, value(node));
  Arguments(node).expect(0, 0);
  const Expr dict = value(callee.field("object"));
  if (!is_table(dict) && !is_collection(dict.type())) unsupported(node);
  return walk_value(node, dict, view);
}

Expr Reader::extreme(const std::string& name, const Arguments& given) {
  const Node call = given.call, key = given.keyword("key"), fallback = given.keyword("default");
  given.expect(1, fallback ? 1 : SIZE_MAX, {"key", "default"});
  if (given.at(1) && !key) return library(name, call, values(given.positional));
  const Walk items = given.at(1) ? loops(call).over(tuple(values(given.positional))) : walk(given.at(0));
  const Expr otherwise = fallback ? value(fallback) : Expr();
  return loops(call).best(
      items, key ? Unary([&](const Expr& item) { return invoke(key, {item}); }) : Unary(),
      [&](const Expr& a, const Expr& b) { return on(call).compare(name == "min" ? "<" : ">", a, b); },
      [&] {
        if (!fallback) b_.raise(b_.text("ValueError"), b_.text(name + "() arg is an empty sequence"));
        return otherwise ? otherwise : never();
      });
}

// Nothing unless the built-in needs its arguments as they are written.
std::optional<Expr> Reader::consume(const std::string& name, const Arguments& given) {
  const Node call = given.call;
  const Loops loops = this->loops(call);
  if (name == "min" || name == "max") return extreme(name, given);
  if (name == "isinstance") return given.expect(2, 2), is_instance(value(given.at(0)), given.at(1));
  if (name == "list") return given.expect(0, 1), given.at(0) ? loops.list(walk(given.at(0))) : make(Op::MakeList, {});
  if (sources_.is_for_contracts && is_among(name, {"set", "dict"}) && !call.field("arguments").child(0))
    return empty_collection(name == "set" ? "Set" : "dict");
  if (is_python2(call) && is_among(name, {"range", "map", "zip"})) return loops.list(walk(call));
  if ((name == "frozenset" || name == "set") && given.at(0).is_any({"set", "list", "tuple"})) {
    given.expect(1, 1);
    Expr made = internal("set", values(given.at(0).children()));
    if (std::ranges::any_of(made.type().parts, is_reference)) unsupported(call);
    return made;
  }
  if (name == "any" || name == "all") {
    given.expect(1, 1);
    const Expr found = loops.any(walk(given.at(0)), [&](const Expr& item) {
      return name == "any" ? on(call).truthy(item) : !on(call).truthy(item);
    });
    return name == "any" ? found : !found;
  }
  if (name == "sum" || name == "math.prod") {
    given.expect(1, 1 + (name == "sum") - given.named.size(), {"start"});
    const Walk items = walk(given.at(0));
    const Node start = given.at(1) ? given.at(1) : given.keyword("start");
    return loops.fold(items, start ? value(start) : integer(name != "sum"), [&](const Expr& so_far, const Expr& item) {
      if (holds(item.type(), [](const Type& type) { return type.is(Sort::Float); }) && name == "sum") {
        b_.assume("`sum` adds floats one by one, as it does up to Python 3.11.");
      }
      if (so_far.is(Sort::String)) unsuited(name, {so_far});
      return on(call).binary(name == "sum" ? "+" : "*", so_far, item);
    });
  }
  if (name == "next" && given.at(0).is("generator_expression") && given.at(1)) {
    given.expect(2, 2);
    const Walk items = walk(given.at(0));
    const Expr otherwise = value(given.at(1));
    return loops.first(items, [&] { return otherwise; });
  }
  if (name == "functools.reduce" || (name == "reduce" && is_python2(call))) {
    given.expect(2, 3);
    const Walk items = walk(given.at(1));
    const Binary step = [&](const Expr& so_far, const Expr& item) { return invoke(given.at(0), {so_far, item}); };
    if (given.at(2)) return loops.fold(items, value(given.at(2)), step);
    return loops.reduce(items, step, [&] {
      b_.raise(b_.text("TypeError"), b_.text(is_python2(call) ? "reduce() of empty sequence with no initial value"
                                                              : "reduce() of empty iterable with no initial value"));
      return never();
    });
  }
  if (name == "sorted") {
    given.expect(1, 1, {"reverse"});
    const Node reverse = given.keyword("reverse");
    if (reverse && !reverse.is_any({"true", "false"})) unsupported(reverse);
    return loops.sorted(walk(given.at(0)), [&](const Expr& a, const Expr& b) {
      b_.unsupported_if(!equal(a, a) || !equal(b, b), "sorting NaN");
      return b_.split(a, b,
                      [&](const Expr& x, const Expr& y) { return ordered(reverse.is("true") ? ">" : "<", x, y); });
    });
  }
  if (name != "dataclasses.replace") return std::nullopt;
  if (given.positional.size() != 1) unsupported(call);
  Expr copy = value(given.at(0));
  if (class_of(sources_, copy.type()).is != Class::Is::Dataclass || given.named.empty()) unsupported(call);
  const Expr original = copy;
  for (const Node each : given.named) {
    if (!copy.type().field(each.field("name").text())) unsupported(each);
    copy = with_field(copy, each.field("name").text(), value(each.field("value")));
  }
  require_current(original);
  return copy;
}

}  // namespace understudy::python
