#include "sources/terms/term.hpp"

namespace understudy::terms {

const Term& Term::operator[](size_t index) const {
  static const Term absent;
  return index < parts.size() ? parts[index] : absent;
}

void for_each_term(const Term& term, const std::function<void(const Term&)>& visit) {
  visit(term);
  for (const auto* within : {&term.marks, &term.heads, &term.parts}) {
    for (const Term& part : *within) for_each_term(part, visit);
  }
}

std::string dotted(const Term& term) {
  if (term.is(Form::Name)) return term.text;
  const std::string start = term.is(Form::Member) ? dotted(term[0]) : "";
  return start.empty() ? "" : start + "." + term.text;
}

std::string called(const Term& term) { return dotted(term.is(Form::Call) ? term[0] : term); }

bool is_capitalised(std::string_view name) { return !name.empty() && name[0] >= 'A' && name[0] <= 'Z'; }

}  // namespace understudy::terms
