// Map, Set, and Record<string, T>, each as a list of its entries in the order of their insertion. Only proofs of
// contracts have them.
#pragma once

#include "sources/javascript/library.hpp"

namespace understudy::javascript {

inline bool is_collection(const ir::Expr& value) { return value.type().wire == ir::Wire::Collection; }
// What iterating over a Map or Set gives; any other value is left as it is.
ir::Expr iterated(const ir::Expr& value);
ir::Expr new_collection(ir::Builder& builder, Node where, std::string_view name, const Arguments& all);
// `has` and `get`.
ir::Expr collection_method(ir::Builder& builder, Node call, const ir::Expr& collection, std::string_view name,
                           const Arguments& all);
// The collection after `add`, `set` or `delete`.
ir::Expr changed_collection(ir::Builder& builder, Node call, const ir::Expr& collection, std::string_view name,
                            const Arguments& all);
// `object[key]` and `key in object`, of a Record.
ir::Expr record_method(ir::Builder& builder, Node where, const ir::Expr& object, std::string_view name,
                       const Arguments& all);

}  // namespace understudy::javascript
