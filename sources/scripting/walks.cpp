#include "sources/scripting/walks.hpp"

namespace understudy::scripting {
namespace {

// A literal of up to this many items is unrolled, which spares the prover a loop.
constexpr size_t kMaxUnrolled = 24;

}  // namespace

void each_shape(Builder& builder, const Expr& value, const Visit& with) {
  builder.split(value, [&](const Expr& narrowed) {
    with(narrowed);
    return never();
  });
}

Expr item_at(const Expr& sequence, const Expr& position) {
  return sequence.is(Sort::String) ? character_at(sequence, position) : make(Op::At, {sequence, position});
}

Var Loops::variable(std::string_view name) const {
  return builder_.hidden("(" + std::string(name) + " " + std::to_string(where_.end()) + ")", where_);
}

Var Loops::variable(std::string_view name, const Expr& start) const {
  const Var made = variable(name);
  builder_.assign(made, start);
  return made;
}

Walk Loops::over(const Expr& sequence) const {
  return [*this, sequence](const Visit& visit) {
    if (sequence.is(Sort::Record)) {
      for (const Expr& item : parts_of(sequence)) visit(item);
    } else if (sequence->op == Op::MakeList && sequence->operands.size() <= kMaxUnrolled) {
      for (size_t at = 0; at < sequence->operands.size(); ++at) {
        const Expr& item = sequence->operands[at];
        visit(is_reference(item.type()) ? item_at(sequence, integer(at)) : item);
      }
    } else {
      each_item(builder_, where_, sequence, [&](const Expr& item, const Expr&, Exits) { visit(item); });
    }
  };
}

Walk Loops::backwards(const Expr& sequence) const {
  return [*this, sequence](const Visit& visit) {
    if (sequence.is(Sort::Record)) {
      for (size_t at = sequence.type().fields.size(); at-- > 0;) visit(part(sequence, at));
      return;
    }
    each_item(builder_, where_, sequence, [&](const Expr&, const Expr& at, Exits) {
      visit(item_at(sequence, length(sequence) - integer(1) - at));
    });
  };
}

Walk Loops::range(const Expr& from, const Expr& to, const Expr& step) const {
  return [*this, from, to, step](const Visit& visit) {
    for (const Expr& bound : {from, to, step}) {
      if (!is_plain(bound, Sort::Int)) unsuited("range", {from, to, step});
    }
    if (const std::optional<int64_t> known = known_integer(step)) {
      count_loop(builder_, where_, from, to, *known, [&](const Expr& number, Exits) { visit(number); });
      return;
    }
    const Var counter = variable("number", from);
    while_loop(
        builder_,
        [&] {
          const Expr number = builder_.read(counter);
          return pick(step > integer(0), (number < to), (number > to));
        },
        [&](Exits) { visit(builder_.read(counter)); },
        [&] { builder_.assign(counter, builder_.read(counter) + step); });
  };
}

Walk Loops::numbered(const Walk& walk, const Expr& first, const Binary& pair) const {
  return [*this, walk, first, pair](const Visit& visit) {
    const Var counter = variable("index", first);
    walk([&](const Expr& item) {
      const Expr number = builder_.read(counter);
      builder_.assign(counter, number + integer(1));
      visit(pair(item, number));
    });
  };
}

Walk Loops::mapped(const Walk& walk, const Unary& change) {
  return [walk, change](const Visit& visit) { walk([&](const Expr& item) { visit(change(item)); }); };
}

Walk Loops::filtered(const Walk& walk, const Unary& test) const {
  return [*this, walk, test](const Visit& visit) {
    walk([&](const Expr& item) { builder_.when(test(item), [&] { visit(item); }); });
  };
}

Expr Loops::fold(const Walk& walk, const Expr& start, const Binary& step) const {
  const Var result = variable("result " + describe(start.type()), start);
  walk([&](const Expr& item) { builder_.assign(result, step(builder_.read(result), item)); });
  return builder_.read(result);
}

Expr Loops::reduce(const Walk& walk, const Binary& step, const Yield& empty) const {
  const Var result = variable("reduced");
  walk([&](const Expr& item) {
    builder_.when(
        !builder_.is_set(result), [&] { builder_.assign(result, item); },
        [&] { builder_.assign(result, step(builder_.read(result), item)); });
  });
  return builder_.choose(
      builder_.is_set(result), [&] { return builder_.read(result); }, empty);
}

Expr Loops::list(const Walk& walk) const { return copied(fold(walk, make(Op::MakeList, {}), appended)); }

Expr Loops::count(const Walk& walk) const {
  return fold(walk, integer(0), [](const Expr& so_far, const Expr&) { return so_far + integer(1); });
}

Expr Loops::first(const Walk& walk, const Yield& missing) const {
  return builder_.inlined([&](const auto& give) {
    walk(give);
    give(missing());
  });
}

Expr Loops::any(const Walk& walk, const Unary& test) const {
  return first(mapped(filtered(walk, test), [](const Expr&) { return truth(true); }), [] { return truth(false); });
}

Expr Loops::position(const Walk& walk, const Unary& test, const Yield& missing) const {
  return builder_.inlined([&](const auto& give) {
    numbered(walk, integer(0), [&](const Expr& item, const Expr& number) {
      builder_.when(test(item), [&] { give(number); });
      return item;
    })([](const Expr&) {});
    give(missing());
  });
}

Expr Loops::best(const Walk& walk, const Unary& key, const Binary& beats, const Yield& empty) const {
  if (!key) {
    return reduce(
        walk, [&](const Expr& so_far, const Expr& item) { return pick(beats(item, so_far), item, so_far); }, empty);
  }
  const Expr found = reduce(
      mapped(walk,
             [&](const Expr& item) {
               return internal("pair", {key(item), item});
             }),
      [&](const Expr& so_far, const Expr& next) { return pick(beats(part(next, 0), part(so_far, 0)), next, so_far); },
      [&] {
        return internal("pair", {never(), empty()});
      });
  return builder_.split(found, [](const Expr& pair) { return part(pair, 1); });
}

Expr Loops::sorted(const Walk& walk, const Binary& precedes) const {
  return copied(fold(walk, make(Op::MakeList, {}), [&](const Expr& so_far, const Expr& item) {
    const Expr at = position(
        over(so_far), [&](const Expr& other) { return precedes(item, other); }, [&] { return length(so_far); });
    return concatenated(appended(make(Op::Slice, {so_far, integer(0), at}), item),
                        make(Op::Slice, {so_far, at, length(so_far)}));
  }));
}

Expr Loops::joined(const Walk& texts, const Expr& separator) const {
  if (known_text(separator) == "") return fold(texts, separator, concatenated);
  return reduce(
      texts, [&](const Expr& so_far, const Expr& text) { return concatenated(concatenated(so_far, separator), text); },
      [&] { return builder_.text(""); });
}

Expr Loops::reversed(const Expr& sequence) const {
  return sequence.is(Sort::String) ? joined(backwards(sequence), builder_.text("")) : list(backwards(sequence));
}

Expr Loops::repeated(const Expr& sequence, const Expr& times) const {
  builder_.assume("No repetition gives a string or list too long for the interpreter.");
  if (sequence->op == Op::MakeList && sequence->operands.size() == 1) {
    return make(Op::Repeat, {sequence->operands.front(), greater(times, integer(0))});
  }
  return copied(fold(range(integer(0), times, integer(1)), make(Op::Slice, {sequence, integer(0), integer(0)}),
                     [&](const Expr& so_far, const Expr&) { return concatenated(so_far, sequence); }));
}

Expr Loops::greatest_common_divisor(const Expr& a, const Expr& b) const {
  if (!is_plain(a, Sort::Int) || !is_plain(b, Sort::Int)) unsuited("gcd", {a, b});
  const Var kept = variable("dividend", make(Op::Abs, {a})), divisor = variable("divisor", make(Op::Abs, {b}));
  while_loop(
      builder_, [&] { return !is_zero(builder_.read(divisor)); },
      [&](Exits) {
        const Expr next = builder_.read(divisor);
        builder_.assign(divisor, make(Op::FloorModulo, {builder_.read(kept), next}));
        builder_.assign(kept, next);
      });
  return builder_.read(kept);
}

Walk Loops::pieces(const Expr& text, const Expr& separator) const {
  return [*this, text, separator](const Visit& visit) {
    const Var start = variable("start", integer(0));
    builder_.loop([&](Label end) {
      const Expr from = builder_.read(start), at = make(Op::IndexOf, {text, separator, from});
      visit(make(Op::Slice, {text, from, pick(at < integer(0), length(text), at)}));
      builder_.when(at < integer(0), [&] { builder_.leave(end); });
      builder_.assign(start, at + length(separator));
    });
  };
}

}  // namespace understudy::scripting
