// JavaScript's conversions and operators, on values that are already computed.
#pragma once

#include "sources/ir/idioms.hpp"
#include "sources/javascript/types.hpp"

namespace understudy::javascript {

inline ir::Expr number(double value) { return ir::constant(kNumber, value); }
inline ir::Expr undefined() { return ir::constant(kUndefined); }
inline ir::Expr from_integer(const ir::Expr& value) { return ir::make(ir::Op::ToFloat, kNumber, {value}); }
ir::Expr is_whole(const ir::Expr& value);
ir::Expr is_nullish(const ir::Expr& value);
ir::Expr to_int32(const ir::Expr& value, bool is_signed = true);
ir::Expr power(const ir::Expr& base, const ir::Expr& exponent);

ir::Expr truthy(ir::Builder& builder, const ir::Expr& value);
ir::Expr to_number(ir::Builder& builder, const ir::Expr& value);
ir::Expr to_text(ir::Builder& builder, const ir::Expr& value);
// A finite number, towards zero.
ir::Expr to_integer(ir::Builder& builder, const ir::Expr& value);

ir::Expr strictly_equal(ir::Builder& builder, const ir::Expr& a, const ir::Expr& b);
ir::Expr unary(ir::Builder& builder, std::string_view op, const ir::Expr& value);
ir::Expr binary(ir::Builder& builder, std::string_view op, const ir::Expr& a, const ir::Expr& b);
// `&&`, `||` and `??`.
ir::Expr logical(ir::Builder& builder, std::string_view op, const ir::Expr& left, const ir::Yield& right);

// A field's value, which is undefined where the record lacks the field.
ir::Expr present(ir::Builder& builder, const ir::Expr& value);
// Whether a string names a property that every object has.
ir::Expr is_inherited(ir::Builder& builder, const ir::Expr& key);
ir::Expr property(ir::Builder& builder, const ir::Expr& object, std::string_view name);
ir::Expr element(ir::Builder& builder, const ir::Expr& object, const ir::Expr& key, bool must_exist = false);

}  // namespace understudy::javascript
