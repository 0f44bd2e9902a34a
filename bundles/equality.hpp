// Equality of behaviour with no rules: the table in docs/values.md, as a text that equal values share.
#pragma once

#include <string>

#include "bundles/value.hpp"

namespace understudy {

// Opaque values are not told apart here, though they equal nothing.
std::string equality_key(const Value& value, bool same_language);

// `value` as another language sees it, at its top level only: without variant tags, and with text for UTF-8 bytes.
const Value& across_languages(const Value& value);

}  // namespace understudy
