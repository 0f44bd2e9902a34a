// Map, Set, and Record<string, T>, each as a list of its entries in the order of their insertion. Only proofs of
// contracts have them.
#pragma once

#include "sources/javascript/library.hpp"

namespace understudy::javascript {

inline bool is_collection(const ir::Expr& value) { return value.type().wire == ir::Wire::Collection; }
inline bool is_dictionary(const ir::Expr& value) { return is_collection(value) && value.type().name == "Record"; }
// What iterating over a Map or Set gives; any other value is left as it is.
ir::Expr iterated(const ir::Expr& value);
// Of an item in a list, or a key in a collection, by `===`; -1 if there is none.
ir::Expr position_of(ir::Builder& builder, const ir::Expr& holder, const ir::Expr& key);

ir::Expr new_collection(ir::Builder& builder, Node where, std::string_view name, const Arguments& all);
// `has`, `get`, `keys`, `values` and `entries`.
ir::Expr collection_method(ir::Builder& builder, Node call, const ir::Expr& collection, std::string_view name,
                           const Arguments& all);
// The collection after `add`, `set`, `delete` or `clear`.
ir::Expr changed_collection(ir::Builder& builder, Node call, const ir::Expr& collection, std::string_view name,
                            const Arguments& all);

// The rest take an object of one shape: a Record, or a record with fixed fields.
// `Object.keys`, `values` and `entries`.
ir::Expr object_listing(ir::Builder& builder, Node call, const ir::Expr& object, std::string_view name);
ir::Expr has_member(ir::Builder& builder, const ir::Expr& object, const ir::Expr& key);
ir::Expr member_of(ir::Builder& builder, const ir::Expr& object, const ir::Expr& key);
// These give a copy. Where the key is a constant and the fields are fixed, they serve any proof.
ir::Expr with_member(ir::Builder& builder, const ir::Expr& object, const ir::Expr& key, const ir::Expr& value);
ir::Expr without_member(ir::Builder& builder, const ir::Expr& object, const ir::Expr& key);
// `{...object, ...source}`.
ir::Expr with_members(ir::Builder& builder, Node where, const ir::Expr& object, const ir::Expr& source);

}  // namespace understudy::javascript
