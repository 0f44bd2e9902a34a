// The value that a literal stands for, as the language's shim would record it.
#pragma once

#include <optional>

#include "sources/terms/term.hpp"

namespace understudy::terms {

// `item` gives the value of each part of a list or a table. Nothing if it is no literal, or repeats a key.
std::optional<Value> literal_value(const Term& term, const std::function<std::optional<Value>(const Term&)>& item);

}  // namespace understudy::terms
