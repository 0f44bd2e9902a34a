// A dict or a set with any keys, as a list of its entries in the order of their insertion. A key is an integer or a
// string. Only proofs of contracts can build one.
#pragma once

#include "sources/python/operators.hpp"

namespace understudy::python {

inline bool is_collection(const Type& type) { return type.wire == Wire::Collection; }
inline Type dict_type(const Type& key, const Type& value) {
  return collection_type("dict", tuple_type({key, value}, Wire::Sequence));
}
inline Expr entries_in(const Expr& collection) { return field(collection, collection.type().fields[0]); }

// `name` is "dict" or "Set".
Expr empty_collection(const char* name);
Expr has_key(const Expr& collection, const Expr& key);
Expr value_for(Builder& builder, const Expr& dict, const Expr& key, const Yield& otherwise);
// With no value for a set.
Expr with_key(const Expr& collection, const Expr& key, const Expr& value = {});

}  // namespace understudy::python
