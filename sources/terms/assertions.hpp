// Recognises the assertions of pytest, unittest, RSpec, Minitest, node:assert and Jest.
#pragma once

#include <optional>

#include "sources/terms/dialect.hpp"
#include "sources/terms/term.hpp"

namespace understudy::terms {

struct Assertion {
  std::string_view claim;  // as bundles/asserted.hpp names it
  // Where two values are compared, either may be the legacy's. For "raises", `expected` is the class, if one is named.
  Term actual, expected;
  std::optional<std::string> message;  // of the error, if the whole of it is asserted
};

// Whether a statement only checks something, even in a way that `assertion_in` does not understand.
bool is_assertion(const Term& statement);

// `callee` is what the statement calls, by the name under which it was imported: "node:assert/strict.equal".
std::optional<Assertion> assertion_in(const Term& statement, const std::string& callee, const Dialect& dialect);

}  // namespace understudy::terms
