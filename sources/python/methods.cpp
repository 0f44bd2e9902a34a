// The methods of Python's strings, lists and dicts.
#include <algorithm>

#include "sources/python/reader.hpp"

namespace understudy::python {
namespace {

Expr text_of(const Expr& value, std::string_view method) {
  if (!is_plain(value, Sort::String)) unsuited(method, {value});
  return value;
}

}  // namespace

Expr Reader::string_method(const Expr& text, std::string_view name, const Arguments& given) {
  static const std::map<std::string_view, std::string> whole = {
      {"upper", "upper"}, {"lower", "lower"}, {"strip", "trim"}, {"lstrip", "trim_start"}, {"rstrip", "trim_end"}};
  const Node call = given.call;
  const Loops loops = this->loops(call);
  given.expect(0, SIZE_MAX);
  if (name == "join") {
    given.expect(1, 1);
    const Unary checked = [&](const Expr& item) {
      return b_.split(item, [&](const Expr& x) { return text_of(x, name); });
    };
    return loops.joined(Loops::mapped(walk(given.at(0)), checked), text);
  }
  const std::vector<Expr> all = values(given.positional);
  if (name == "format") return on(call).filled(text, all);
  if (all.empty()) {
    const std::string library = is_python2(call) ? "python2." : "python.";
    if (is_among(name, {"isdigit", "isalpha", "isalnum", "isspace"}))
      return apply(library + std::string(name), bool_type(), {text});
    if (!whole.contains(name)) unsupported(call);
    return apply(library + whole.at(name), text.type(), {text});
  }
  if (const std::optional<int64_t> width = known_integer(all[0]); width && all.size() <= 2) {
    const std::optional<std::string> fill = all.size() == 2 ? known_text(all[1]) : " ";
    if (fill && (name == "ljust" || name == "rjust")) return padded(b_, text, *width, *fill, name == "rjust");
    if (name != "zfill" || all.size() != 1) unsupported(call);
    const Expr signs = pick(make(Op::StartsWith, {text, b_.text("-")}) || make(Op::StartsWith, {text, b_.text("+")}),
                            integer(1), integer(0));
    const Expr zeros =
        clamped_slice(padded(b_, text, *width, "0", true), {}, greater(integer(*width) - length(text), integer(0)));
    return concatenated(concatenated(clamped_slice(text, {}, signs), zeros), clamped_slice(text, signs, {}));
  }
  if (name == "startswith" || name == "endswith") {
    given.expect(1, 1);
    Expr any = truth(false);
    for (const Expr& each : is_tuple(all[0]) ? parts_of(all[0]) : all) {
      any = any || make(name == "startswith" ? Op::StartsWith : Op::EndsWith, {text, text_of(each, name)});
    }
    return any;
  }
  const Expr part = text_of(all[0], name);
  if (name == "partition" || (name == "split" && all.size() == 2 && known_integer(all[1]) == 1)) {
    given.expect(1, name == "split" ? 2 : 1);
    b_.raise_if(equal(length(part), integer(0)), "ValueError", "empty separator");
    const Expr at = make(Op::IndexOf, {text, part, integer(0)}), is_there = at >= integer(0), none = b_.text("");
    const Expr before = pick(is_there, make(Op::Slice, {text, integer(0), at}), text);
    const Expr after = pick(is_there, make(Op::Slice, {text, at + length(part), length(text)}), none);
    if (name == "partition") return tuple({before, pick(is_there, part, none), after});
    return clamped_slice(make(Op::MakeList, {before, after}), {}, pick(is_there, integer(2), integer(1)));
  }
  given.expect(1 + (name == "replace"), 1 + (name == "replace"));
  if (name == "find" || name == "index") {
    Expr at = make(Op::IndexOf, {text, part, integer(0)});
    if (name == "index") b_.raise_if(at < integer(0), "ValueError", "substring not found");
    return at;
  }
  if (name == "rfind")
    return apply(is_python2(call) ? "python2.last_index" : "python.last_index", int_type(), {text, part});
  if (name == "removeprefix")
    return pick(make(Op::StartsWith, {text, part}), clamped_slice(text, length(part), {}), text);
  if (name == "removesuffix") {
    return pick(make(Op::EndsWith, {text, part}), clamped_slice(text, {}, length(text) - length(part)), text);
  }
  if (!is_among(name, {"split", "replace", "count"})) unsupported(call);
  const Expr empty = equal(length(part), integer(0));
  if (name == "split") b_.raise_if(empty, "ValueError", "empty separator");
  b_.unsupported_if(empty, "`" + std::string(name) + "` of an empty string");
  const Walk pieces = loops.pieces(text, part);
  // The first piece needs no loop.
  if (name == "split" && call.role() == "value" && call.parent().field("subscript").text() == "0")
    return make(Op::MakeList, {loops.first(pieces, never)});
  return name == "split"   ? loops.list(pieces)
         : name == "count" ? loops.count(pieces) - integer(1)
                           : loops.joined(pieces, text_of(all[1], name));
}

Expr Reader::list_method(const Expr& list, std::string_view name, const Arguments& given) {
  const Node call = given.call;
  const Loops loops = this->loops(call);
  const Operators ops = on(call);
  const size_t count = is_among(name, {"copy", "reverse", "clear"}) ? 0 : name == "insert" ? 2 : 1;
  given.expect(name == "pop" ? 0 : count, count);
  if (name == "copy") return copied(list);
  const std::vector<Expr> all = values(given.positional);
  if (name == "count" || name == "index") {
    if (is_reference(all[0].type())) unsupported(call);
    b_.unsupported_if(!equal(all[0], all[0]), "looking for NaN");
    const Unary is_it = [&](const Expr& item) { return ops.same(item, all[0]); };
    if (name == "count") return loops.count(loops.filtered(loops.over(list), is_it));
    return loops.position(loops.over(list), is_it, [&] {
      if (!is_plain(all[0], Sort::Int) || is_python2(call))
        unsupported(call, "`index` of something that is not in the list");
      b_.raise(b_.text("ValueError"), concatenated(ops.text(all[0]), b_.text(" is not in list")));
      return never();
    });
  }
  if (!is_among(name, {"append", "extend", "insert", "reverse", "clear", "pop"})) unsupported(call);
  const Var changed = variable(call.field("function").field("object"));
  if (std::ranges::any_of(call.descendants(), [](Node node) { return node.is("named_expression"); })) unsupported(call);
  const Expr size = length(list);
  Expr result = null(), after;
  if (name == "append") after = appended(list, all[0]);
  if (name == "extend") after = ops.binary("+", list, all[0]);
  if (name == "reverse") after = loops.reversed(list);
  if (name == "clear") after = clamped_slice(list, size, {});
  if (name == "insert") {
    if (!is_plain(all[0], Sort::Int)) unsupported(call);
    b_.unsupported_if(!fits(all[0], int_type(64)), "inserting at a huge position");
    after = concatenated(appended(clamped_slice(list, {}, all[0]), all[1]), clamped_slice(list, all[0], {}));
  }
  if (name == "pop") {
    if (!all.empty()) b_.unsupported_if(!fits(all[0], int_type(64)), "popping from a huge position");
    b_.raise_if(is_zero(size), "IndexError", "pop from empty list");
    const Expr at = all.empty() ? size - integer(1) : ops.position(list, all[0], "pop index out of range");
    result = item_at(list, at);
    after = concatenated(make(Op::Slice, {list, integer(0), at}), make(Op::Slice, {list, at + integer(1), size}));
  }
  b_.change(changed, outward(after));
  return result;
}

Expr Reader::dict_method(const Expr& dict, std::string_view name, const Arguments& given) {
  if (name != "get") unsupported(given.call);
  given.expect(1, 2);
  const std::vector<Expr> all = values(given.positional);
  return b_.split(all[0], [&](const Expr& key) {
    return looked_up(
        b_, dict, key, [&](const Expr& a, const Expr& b) { return on(given.call).same(a, b); }, std::identity(),
        [&] { return all.size() == 2 ? all[1] : null(); });
  });
}

}  // namespace understudy::python
