// Searching, counting and rearranging lists and collections, for code and contracts alike. On a short list each is
// spelled out. On a long one it follows how the list was made, down to an unknown that the theory defines.
#pragma once

#include "prove/contracts/symbolic.hpp"

namespace understudy::contracts {

using Test = std::function<Term(const Symbolic& item, Term position)>;

// Both are -1 if there is none.
Term first_position(Theory& theory, const SequencePtr& list, const Test& test);
// Of an item in a list, or a key in a collection.
Term position_of(Theory& theory, const Case& holder, const Symbolic& key);

Symbolic collection(const std::string& name, SequencePtr entries);
Symbolic with_entry(Theory& theory, const Case& holder, const Symbolic& entry);
Symbolic without_entry(Theory& theory, const Case& holder, const Symbolic& key);
// No item, and no key, may be NaN.
Symbolic set_of(Theory& theory, const SequencePtr& list);
SequencePtr sorted_by(Theory& theory, const SequencePtr& list, const SequencePtr& keys);

// Over the positions before `end`.
Term sum_over(Theory& theory, Term end, const Predicate& addend);
// The difference, in one form however it was written.
Term increase(Term before, Term after);
inline Term one_if(Term condition) { return pick(condition, smt::integer(1), smt::integer(0)); }
SequencePtr filtered(Theory& theory, const SequencePtr& list, const Test& test);
Term is_permutation(Theory& theory, const SequencePtr& a, const SequencePtr& b);

}  // namespace understudy::contracts
