// The methods of Ruby's strings, arrays and hashes.
#include <algorithm>

#include "sources/ruby/reader.hpp"

namespace understudy::ruby {
namespace {

Expr position(Builder& b, const Expr& given) {
  return b.split(given, [&](const Expr& each) {
    if (!is_plain(each, Sort::Int)) unsuited("[]", {each});
    if (!known_integer(each))
      b.raise_if(!fits(each, int_type(64)), "RangeError", "bignum too big to convert into `long'");
    return each;
  });
}

Expr item_or_nil(Builder& b, const Expr& sequence, const Expr& index) {
  const std::optional<int64_t> known = known_integer(index);
  if (sequence->op == Op::MakeList && known >= 0 && known < std::ssize(sequence->operands))
    return item_at(sequence, index);
  const Expr at = known >= 0 ? index : from_either_end(index, sequence);
  return b.choose(
      is_within(at, sequence), [&] { return item_at(sequence, at); }, null);
}

// Nil if `from` is beyond either end.
Expr slice_or_nil(Builder& b, const Expr& sequence, const Expr& from, const Expr& to, const Expr& is_valid) {
  return b.choose(
      is_valid && integer(0) <= from && from <= length(sequence),
      [&] {
        return make(Op::Slice, {sequence, from, greater(from, lesser(to, length(sequence)))});
      },
      null);
}

Expr text_of(const Expr& value, std::string_view method) {
  if (!is_plain(value, Sort::String)) unsuited(method, {value});
  return value;
}

}  // namespace

Expr Reader::element(const Expr& receiver, const std::vector<Expr>& given) {
  if (given.empty() || given.size() > 2) unsuited("[]", given);
  return b_.split(receiver, given[0], [&](const Expr& whole, const Expr& key) {
    if (is_table(whole) && given.size() == 1) {
      return looked_up(
          b_, whole, key, [&](const Expr& a, const Expr& b) { return same_key(b_, a, b); }, std::identity(), null);
    }
    if (is_plain(whole, Sort::Int) && is_plain(key, Sort::Int) && given.size() == 1) {
      b_.unsupported_if(key < integer(0), "a bit at a negative position");
      return make(Op::BitAnd, {make(Op::ShiftRight, {whole, key}), integer(1)});
    }
    if (!is_plain(whole, Sort::List) && !is_plain(whole, Sort::String)) unsuited("[]", {whole, key});
    if (is_range(key) && given.size() == 1) {
      const Expr first = part(key, 0), last = part(key, 1);
      const Expr from = first.is(Sort::Null) ? integer(0) : from_either_end(position(b_, first), whole);
      const Expr to = last.is(Sort::Null)
                          ? length(whole)
                          : from_either_end(position(b_, last), whole) + integer(is_internal(key, "range"));
      return slice_or_nil(b_, whole, from, to, truth(true));
    }
    const Expr index = position(b_, key);
    if (given.size() == 1) return item_or_nil(b_, whole, index);
    const Expr count = position(b_, given[1]), from = from_either_end(index, whole);
    return slice_or_nil(b_, whole, from, from + count, count >= integer(0));
  });
}

Expr Reader::string_method(const Expr& text, const Call& call) {
  static const std::map<std::string_view, std::string> whole = {
      {"upcase", "upper"}, {"downcase", "lower"}, {"strip", "trim"}, {"lstrip", "trim_start"}, {"rstrip", "trim_end"}};
  const std::string& name = call.name;
  const Loops loops = this->loops(call.node);
  call.expect(0, SIZE_MAX);
  if (name == "to_sym") return call.expect(0, 0), rewired(text, Wire::Symbol);
  text_of(text, name);
  const std::vector<Expr> all = values(call.arguments);
  if (all.empty()) {
    if (name == "length" || name == "size") return length(text);
    if (name == "empty?") return is_zero(length(text));
    if (name == "reverse") return loops.reversed(text);
    if (name == "chars") return loops.list(loops.over(text));
    if (name == "ord") {
      b_.raise_if(is_zero(length(text)), "ArgumentError", "empty string");
      return make(Op::At, {text, integer(0)});
    }
    if (!whole.contains(name)) unsupported(call.node);
    return apply("ruby." + whole.at(name), text.type(), {text});
  }
  if (name == "slice") return element(text, all);
  if (name == "ljust" || name == "rjust") {
    const std::optional<int64_t> width = known_integer(all[0]);
    const std::optional<std::string> fill = all.size() == 2 ? known_text(text_of(all[1], name)) : " ";
    if (!width || !fill || all.size() > 2) unsupported(call.node);
    return padded(b_, text, *width, *fill, name == "rjust");
  }
  if (name == "start_with?" || name == "end_with?") {
    Expr any = truth(false);
    for (const Expr& each : all)
      any = any || make(name == "end_with?" ? Op::EndsWith : Op::StartsWith, {text, text_of(each, name)});
    return any;
  }
  const Expr part = text_of(all[0], name);
  if (name == "gsub" && all.size() == 2) {
    const Expr replacement = text_of(all[1], name);
    b_.unsupported_if(is_zero(length(part)) || make(Op::Contains, {replacement, b_.text("\\")}), "this `gsub`");
    return loops.joined(loops.pieces(text, part), replacement);
  }
  call.expect(1, 1);
  if (name == "include?") return make(Op::Contains, {text, part});
  if (name == "delete_prefix")
    return pick(make(Op::StartsWith, {text, part}), clamped_slice(text, length(part), {}), text);
  if (name == "chomp") b_.unsupported_if(is_zero(length(part)) || equal(part, b_.text("\n")), "`chomp` of line ends");
  if (name == "delete_suffix" || name == "chomp")
    return pick(make(Op::EndsWith, {text, part}), clamped_slice(text, {}, length(text) - length(part)), text);
  if (name != "index") unsupported(call.node);
  const Expr at = make(Op::IndexOf, {text, part, integer(0)});
  return pick(at < integer(0), null(), at);
}

Expr Reader::change_array(const Expr& array, const Call& call) {
  const std::string& name = call.name;
  const bool takes = name == "pop" || name == "shift";
  call.expect(!takes, !takes);
  const Var changed = variable(call.node.field("receiver"));
  if (std::ranges::any_of(call.node.descendants(), [](Node each) { return each.kind().ends_with("assignment"); }))
    unsupported(call.node);
  if (takes) {
    Expr taken = item_or_nil(b_, array, integer(name == "pop" ? -1 : 0));
    b_.change(changed, name == "pop" ? clamped_slice(array, {}, integer(-1)) : clamped_slice(array, integer(1), {}));
    return taken;
  }
  const Expr given = outward(value(call.arguments[0]));
  b_.change(changed, name == "concat"    ? binary(b_, call.node, "+", array, given)
                     : name == "unshift" ? concatenated(make(Op::MakeList, {given}), array)
                                         : appended(array, given));
  return b_.read(changed);
}

Expr Reader::array_method(const Expr& array, const Call& call) {
  const std::string& name = call.name;
  const Loops loops = this->loops(call.node);
  if (!is_plain(array, Sort::List)) unsuited(name, {array});
  if (is_among(name, {"push", "append", "unshift", "concat", "pop", "shift"})) return change_array(array, call);
  if (name == "to_a") return call.expect(0, 0), array;
  const bool literal = array->op == Op::MakeList && !array->operands.empty() && !call.block && call.arguments.empty();
  if (literal && (name == "min" || name == "max") && !is_reference(array.type().item())) {
    Expr best = array->operands.front();
    for (size_t at = 1; at < array->operands.size(); ++at) {
      best = pick(compared(b_, name == "min" ? "<" : ">", array->operands[at], best), array->operands[at], best);
    }
    return best;
  }
  if (name == "count" && !call.block && call.arguments.empty()) return length(array);
  if (std::optional<Expr> result =
          name == "index" ? search(loops.over(array), call) : enumerate(loops.over(array), call))
    return *result;
  call.expect(0, 2);
  const std::vector<Expr> all = values(call.arguments);
  if (name == "slice") return element(array, all);
  if (name == "fetch" && all.size() == 2) {
    const Expr at = from_either_end(position(b_, all[0]), array);
    return b_.choose(
        is_within(at, array), [&] { return item_at(array, at); }, [&] { return all[1]; });
  }
  call.expect(0, 1);
  if (name == "join") {
    const Unary text = [&](const Expr& item) { return text_of_value(b_, outward(item)); };
    return loops.joined(Loops::mapped(loops.over(array), text), all.empty() ? b_.text("") : text_of(all[0], name));
  }
  if (!all.empty()) {
    if (!is_among(name, {"first", "last", "take", "drop"})) unsupported(call.node);
    const Expr count = position(b_, all[0]);
    b_.raise_if(count < integer(0), "ArgumentError",
                name == "take" || name == "drop" ? "attempt to " + name + " negative size" : "negative array size");
    if (name == "last") return clamped_slice(array, greater(length(array) - count, integer(0)), {});
    return name == "drop" ? clamped_slice(array, count, {}) : clamped_slice(array, {}, count);
  }
  if (name == "length" || name == "size") return length(array);
  if (name == "empty?") return is_zero(length(array));
  if (name == "first" || name == "last") return item_or_nil(b_, array, integer(name == "first" ? 0 : -1));
  if (name == "reverse") return loops.reversed(array);
  if (name != "compact" || holds(array.type(), [](const Type& type) { return type.is(Sort::Opaque); }))
    unsupported(call.node);
  const Unary present = [](const Expr& item) { return !has_shape(item, null_type()); };
  return loops.list(Loops::mapped(loops.filtered(loops.over(array), present), without_null));
}

Expr Reader::hash_method(const Expr& hash, const Call& call) {
  const std::string& name = call.name;
  if (name == "keys" || name == "values") {
    call.expect(0, 0);
    std::vector<Expr> items;
    for (const Entry& entry : ordered_entries_of(b_, hash)) items.push_back(name == "keys" ? entry.key : entry.value);
    return make(Op::MakeList, items);
  }
  if (is_among(name, {"map", "sum", "find", "any?", "all?", "none?", "count"})) {
    if (std::optional<Expr> result = enumerate(items_of(call.node, hash), call)) return *result;
  }
  const bool asks = is_among(name, {"key?", "has_key?", "include?"});
  if (!asks && name != "fetch") unsupported(call.node);
  call.expect(1, asks || call.block ? 1 : 2, call.block && !asks);
  const std::vector<Expr> all = values(call.arguments);
  return b_.split(all[0], [&](const Expr& key) {
    return looked_up(
        b_, hash, key, [&](const Expr& a, const Expr& b) { return same_key(b_, a, b); },
        [&](const Expr& found) { return asks ? truth(true) : found; },
        [&] {
          if (asks || all.size() == 2) return asks ? truth(false) : all[1];
          if (call.block) return yield(call, {key});
          // Ruby shortens a long one.
          const Expr shown = inspected(b_, key);
          b_.raise(b_.text("KeyError"),
                   concatenated(b_.text("key not found: "), apply("ruby.ellipsize", shown.type(), {shown})));
          return never();
        });
  });
}

}  // namespace understudy::ruby
