// Values whose parts are formulas. A list may have any length: it is a length, and a function from positions to items.
#pragma once

#include <memory>

#include "prove/contracts/theory.hpp"
#include "sources/ir/type.hpp"

namespace understudy::contracts {

struct Case;
struct Sequence;
using SequencePtr = std::shared_ptr<const Sequence>;

// One case for each shape that it may have, of which just one applies. With none, control does not get there.
struct Symbolic {
  std::vector<Case> cases;
};

struct Case {
  Term when;
  ir::Type shape;  // without parts
  Term scalar;
  SequencePtr list;
  std::vector<Symbolic> fields;

  bool is(ir::Sort sort) const { return shape.is(sort); }
  const Symbolic* field(std::string_view name) const;
};

// Equal signatures stand for equal values.
struct Signature {
  std::string name;
  Terms arguments;

  Signature operator/(std::string_view part) const { return {name + std::string(part), arguments}; }
  Signature& add(const Symbolic& value);
};

Signature fresh_signature(std::string_view name);

struct Sequence {
  // How it was made from others, where that says more than its items do.
  struct Made {
    enum How {
      Otherwise,
      Chosen,     // `a` where `at` holds, else `b`
      Joined,     // `a`, then `b`
      Sliced,     // `a`, from `at` on
      Stored,     // `a`, with another item at `at`
      Reordered,  // the items of `a`
      Revalued,   // the entries `a`, with another value at `at`
      Removed,    // the entries `a`, without that at `at`
      Distinct,   // the items of `a`, once each
    };

    How how = Otherwise;
    SequencePtr a, b;
    Term at;
  };

  Term length;
  std::function<Symbolic(Term)> item;
  Signature identity;
  Made made;
  // If set, this is `shorter`, with `last` after it where `grew` holds.
  SequencePtr shorter;
  Term grew;
  Symbolic last;
  // If set, these are entries whose keys have this shape, and the theory knows that each has one position.
  ir::Type distinct_keys;
  mutable std::map<uint32_t, Symbolic> known;
  mutable std::map<uint32_t, Term> positions;

  Symbolic at(Term position) const;
  // It has each shape that an item may have.
  Symbolic any_item() const { return at(smt::input("any position", smt::Sort::Int)); }
};

// A JavaScript number that is an integer is a shape of its own, so that arithmetic on it is exact.
inline const ir::Type kWhole = ir::int_type().written_as(ir::Wire::Number);
inline const ir::Type kDouble = ir::float_type().written_as(ir::Wire::Number);

Symbolic scalar(ir::Type shape, Term term = {});
inline Symbolic boolean(Term term) { return scalar(ir::bool_type(), term); }
Symbolic of_list(SequencePtr list, ir::Type shape = ir::list_type({}));
Symbolic of_fields(ir::Type shape, std::vector<Symbolic> fields);
Term text_constant(std::string_view text, ir::Units units);

SequencePtr sequence(Term length, std::function<Symbolic(Term)> item, Sequence::Made made = {});
SequencePtr sequence(std::vector<Symbolic> items);
SequencePtr concatenated(const SequencePtr& a, const SequencePtr& b);
SequencePtr sliced(const SequencePtr& list, Term from, Term to);
SequencePtr stored(const SequencePtr& list, Term position, const Symbolic& item, Sequence::Made::How how);

Symbolic pick(Term condition, const Symbolic& a, const Symbolic& b);
Symbolic by_case(const Symbolic& value, const std::function<Symbolic(const Case&)>& with);
Symbolic by_case(const Symbolic& a, const Symbolic& b, const std::function<Symbolic(const Case&, const Case&)>& with);
// That the case which applies passes.
Term where(const Symbolic& value, const std::function<Term(const Case&)>& test);
// Its scalar of that sort, where it has one.
Term scalar_of(const Symbolic& value, ir::Sort sort);
Symbolic alone(Case one);

// The shapes that it has, all the way down.
ir::Type type_of(const Symbolic& value);
// As a front end knows it, with no shape for whole numbers; and the other way round.
ir::Type source_type(ir::Type type);
ir::Type with_whole_numbers(ir::Type type);

struct Extent {
  bool is_exact = false;   // whole numbers may leave ±2^53
  bool is_finite = false;  // of floats
  long double longest = smt::kLengths.high;
};

// Any value of the type.
Symbolic unknown(Theory& theory, const ir::Type& type, const Signature& name, Extent extent = {});
// Part by part, with `scalars` for the parts that are no two lists, or records with the same fields.
using Likeness = Term (*)(const Case& a, const Case& b);
Term are_alike(Theory& theory, const Symbolic& a, const Symbolic& b, Likeness scalars);
Term identical(Theory& theory, const Symbolic& a, const Symbolic& b);
Term conforms(Theory& theory, const Symbolic& value, const ir::Type& type);

// A Map's or Set's entries; nothing for any other value. A Map's are pairs.
SequencePtr entries_of(const Case& value);
Symbolic key_of(const ir::Type& collection, const Symbolic& entry);
// An unknown function of a list and a key, of which the caller says that it finds the key.
Term position_unknown(const Sequence& list, const Symbolic& key);

}  // namespace understudy::contracts
