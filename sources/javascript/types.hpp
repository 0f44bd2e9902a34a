// JavaScript's types in the intermediate form, and TypeScript's annotations.
#pragma once

#include "sources/ir/front_end.hpp"

namespace understudy::javascript {

inline const ir::Type kNumber = ir::float_type().written_as(ir::Wire::Number);
inline const ir::Type kBigInt = ir::int_type().written_as(ir::Wire::BigInt);
inline const ir::Type kString = ir::string_type(ir::Units::Utf16);
inline const ir::Type kUndefined = ir::null_type(ir::Wire::Undefined);

// That of a variable which starts as this number, string or Boolean; nothing for any other node.
std::optional<ir::Type> literal_type(Node value);

// These throw Unsupported.
ir::Type annotated_type(ir::Sources& sources, Node annotation);
// A record of the fields that a class declares.
ir::Type instance_type(ir::Sources& sources, Node declaration);
// Each member's name and value.
Record enum_members(Node declaration);

}  // namespace understudy::javascript
