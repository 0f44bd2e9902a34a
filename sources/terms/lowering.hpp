// Turns syntax into terms. The grammars' kinds do not clash, so one reader serves them all.
#pragma once

#include <optional>

#include "sources/terms/dialect.hpp"
#include "sources/terms/term.hpp"

namespace understudy::terms {

class Lowering {
 public:
  explicit Lowering(Node root);

  Term term(Node node) const;
  std::vector<Term> statements(Node node) const;

 private:
  std::vector<Term> terms(const std::vector<Node>& nodes) const;

  // In expressions.cpp. Each gives nothing for a kind that is not its own.
  std::optional<Term> atom(Node node) const;
  std::optional<Term> string(Node node) const;
  std::optional<Term> container(Node node) const;
  std::optional<Term> call(Node node) const;
  std::optional<Term> operation(Node node) const;

  // In statements.cpp.
  std::optional<Term> definition(Node node) const;
  std::optional<Term> binding(Node node) const;
  std::optional<Term> control(Node node) const;
  std::vector<Term> parameters(Node list) const;
  Term otherwise(const std::vector<Node>& clauses, size_t first) const;

  const Dialect& dialect_;
  bool unicode_literals_;
};

// These move their operands, where a braced list would copy them.
Term made(Form form, std::string_view text = "");
Term made(Form form, std::string_view text, Term only);
Term made(Form form, std::string_view text, Term first, Term second);
Term literal(Value value);

}  // namespace understudy::terms
