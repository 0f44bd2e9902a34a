#include "sources/ir/idioms.hpp"

#include <algorithm>

namespace understudy::ir {

Expr fits(const Expr& number, const Type& type) {
  if (type.bits == 0) return truth(true);
  const Expr limit = make(Op::ShiftLeft, {integer(1), integer(type.bits - type.is_signed)});
  return (type.is_signed ? -limit : integer(0)) <= number && number < limit;
}

Expr is_finite(const Expr& number) { return !make(Op::IsNan, {number}) && !make(Op::IsInfinite, {number}); }
Expr lesser(const Expr& a, const Expr& b) { return pick(b < a, b, a); }
Expr greater(const Expr& a, const Expr& b) { return pick(b > a, b, a); }

Expr float_minimum(const Expr& a, const Expr& b) {
  return pick(make(Op::IsNan, {b}) || b < a || (equal(a, b) && make(Op::IsNegative, {b})), b, a);
}

Expr float_maximum(const Expr& a, const Expr& b) {
  return pick(make(Op::IsNan, {b}) || b > a || (equal(a, b) && make(Op::IsNegative, {a})), b, a);
}

Expr round_half_up(const Expr& number) { return make(Op::RoundHalfUp, {number}); }

Expr is_within(const Expr& position, const Expr& sequence) {
  return integer(0) <= position && position < length(sequence);
}

Expr from_either_end(const Expr& position, const Expr& sequence) {
  return pick(position < integer(0), position + length(sequence), position);
}

Expr clamped_slice(const Expr& sequence, const Expr& from, const Expr& to) {
  const auto clamped = [&](const Expr& position) {
    return pick(position < integer(0), greater(position + length(sequence), integer(0)),
                lesser(position, length(sequence)));
  };
  const Expr start = from ? clamped(from) : integer(0);
  return make(Op::Slice, {sequence, start, to ? greater(clamped(to), start) : length(sequence)});
}

Expr character_at(const Expr& text, const Expr& position) {
  return make(Op::Slice, {text, position, position + integer(1)});
}

Expr appended(const Expr& list, const Expr& item) { return make(Op::Concat, {list, make(Op::MakeList, {item})}); }

Expr with_field(const Expr& record, std::string_view name, const Expr& value) {
  Type type = record.type();
  if (!type.field(name)) type.fields.emplace_back(name);
  std::vector<Expr> values;
  values.reserve(type.fields.size());
  for (const std::string& each : type.fields) values.push_back(each == name ? value : field(record, each));
  return make(Op::MakeRecord, type, values);
}

Expr lookup(Builder& builder, const Expr& record, const Expr& key, const Yield& missing) {
  return builder.inlined([&](const auto& give) {
    for (const std::string& name : record.type().fields) {
      builder.when(equal(key, constant(key.type(), name)), [&] { give(field(record, name)); });
    }
    give(missing());
  });
}

void while_loop(Builder& builder, const Yield& test, const Pass& pass, const Body& step) {
  builder.loop([&](Label end) {
    if (test) builder.when(test(), {}, [&] { builder.leave(end); });
    builder.labelled([&](Label next) { pass({end, next}); });
    if (step) step();
  });
}

void do_while_loop(Builder& builder, const Pass& pass, const Yield& test) {
  builder.loop([&](Label end) {
    builder.labelled([&](Label next) { pass({end, next}); });
    builder.when(test(), {}, [&] { builder.leave(end); });
  });
}

void count_loop(Builder& builder, Node where, const Expr& from, const Expr& to, int64_t step,
                const std::function<void(const Expr&, Exits)>& pass) {
  const Var counter = builder.hidden("(position)", where, int_type());
  builder.assign(counter, wrap(from, int_type()));
  while_loop(
      builder, [&] { return step > 0 ? builder.read(counter) < to : builder.read(counter) > to; },
      [&](Exits exits) { pass(builder.read(counter), exits); },
      [&] { builder.assign(counter, builder.read(counter) + integer(step)); });
}

void each_item(Builder& builder, Node where, const Expr& sequence,
               const std::function<void(const Expr&, const Expr&, Exits)>& pass) {
  count_loop(builder, where, integer(0), length(sequence), 1, [&](const Expr& position, Exits exits) {
    // With a width, it is known to make an exact float.
    pass(sequence.is(Sort::String) ? character_at(sequence, position) : make(Op::At, {sequence, position}),
         wrap(position, int_type(32)), exits);
  });
  require_unchanged(builder, where, sequence);
}

void require_unchanged(Builder& builder, Node where, const Expr& sequence) {
  try {
    require_current(sequence);
  } catch (const Unsupported& problem) {
    builder.refuse(where, problem.what);
  }
}

Expr folded(Builder& builder, Node where, const Expr& sequence, const Expr& start, const Fold& step) {
  const Var result = builder.hidden("(result " + std::to_string(where.end()) + ")", where);
  builder.assign(result, start);
  each_item(builder, where, sequence, [&](const Expr& item, const Expr& position, Exits) {
    builder.assign(result, step(builder.read(result), item, position));
  });
  return builder.read(result);
}

Expr mapped(Builder& builder, Node where, const Expr& sequence, const PerItem& change) {
  return copied(
      folded(builder, where, sequence, make(Op::MakeList, {}),
             [&](const Expr& so_far, const Expr& item, const Expr& at) { return appended(so_far, change(item, at)); }));
}

Expr filtered(Builder& builder, Node where, const Expr& sequence, const PerItem& test) {
  return copied(folded(builder, where, sequence, make(Op::MakeList, {}),
                       [&](const Expr& so_far, const Expr& item, const Expr& at) {
                         return pick(test(item, at), appended(so_far, item), so_far);
                       }));
}

Expr first_position(Builder& builder, Node where, const Expr& sequence, const PerItem& test) {
  return builder.inlined([&](const auto& give) {
    each_item(builder, where, sequence, [&](const Expr& item, const Expr& position, Exits) {
      builder.when(test(item, position), [&] { give(position); });
    });
    give(integer(-1));
  });
}

void fall_through(Builder& builder, const std::vector<Case>& cases) {
  // Each case's body follows the end of a block, and the blocks nest, with the tests in the innermost.
  builder.labelled([&](Label end) {
    std::vector<Label> starts(cases.size());
    const std::function<void(size_t)> up_to = [&](size_t count) {
      if (count > 0) {
        builder.labelled([&](Label start) {
          starts[count - 1] = start;
          up_to(count - 1);
        });
        cases[count - 1].body(end);
        return;
      }
      Label otherwise = end;
      for (size_t at = 0; at < cases.size(); ++at) {
        if (cases[at].matches) {
          builder.when(cases[at].matches(), [&] { builder.leave(starts[at]); });
        } else {
          otherwise = starts[at];
        }
      }
      builder.leave(otherwise);
    };
    up_to(cases.size());
  });
}

}  // namespace understudy::ir
