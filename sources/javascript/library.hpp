// The built-in functions and methods of JavaScript that are translated. Each throws Unsupported for the rest.
#pragma once

#include <functional>
#include <vector>

#include "sources/javascript/operators.hpp"

namespace understudy::javascript {

using Arguments = std::vector<ir::Expr>;
using Callback = std::function<ir::Expr(const Arguments&)>;

// "NaN", "Math.PI".
ir::Expr built_in_value(Node node, std::string_view name);
// "isNaN", "Math.floor".
ir::Expr built_in_call(ir::Builder& builder, Node call, std::string_view name, const Arguments& arguments);
// One that changes nothing, of a receiver that has one shape.
ir::Expr method_call(ir::Builder& builder, Node call, const ir::Expr& receiver, std::string_view name,
                     const Arguments& arguments);

// For what makes an array or a string of a given length.
void assume_room(ir::Builder& builder);

bool takes_callback(std::string_view method);
// `rest` are the arguments after the callback.
ir::Expr iterating_call(ir::Builder& builder, Node call, const ir::Expr& list, std::string_view name,
                        const Callback& callback, const Arguments& rest);

}  // namespace understudy::javascript
