// Python, Ruby and JavaScript in one loose, untyped shape: enough to recognise a test's assertions and a function's
// guard clauses. Whatever else there is becomes Unknown, so a reader can tell where its knowledge ends.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bundles/value.hpp"
#include "sources/syntax.hpp"

namespace understudy::terms {

struct Term {
  enum class Form {
    Unknown,   // `text` is the grammar's kind, and `parts` whatever is within
    Literal,   // `value`
    Template,  // a string with `parts` in it
    Name,
    Module,    // what importing `text` gives; an import is an Assign
    Member,    // `text` of parts[0]
    Call,      // parts[0], with the rest as arguments and a block last; `new X` is `X.new`
    Keyword,   // an argument named `text`; or a parameter that takes nothing else
    Operator,  // `text` on `parts`; logic is "and", "or" and "not"
    Sequence,  // a "list", "tuple" or "set"
    Table,     // keys and values in turn
    Function,  // a Ruby block is named "do"; `heads` are the parameters, with any default as their part
    Class,     // or a Ruby module; `heads` are its bases
    Block,
    Assign,  // parts[1] to parts[0]
    If,      // a condition and two Blocks
    With,    // `heads` around `parts`
    Raise,
    Assert,
    Return,
  };

  Form form = Form::Unknown;
  std::string text;
  std::vector<Term> parts, heads;
  std::vector<Term> marks;  // decorators; and the Name "generator"
  Value value;
  int line = 0;
  bool exported = false;

  bool is(Form wanted) const { return form == wanted; }
  bool is(Form wanted, std::string_view named) const { return form == wanted && text == named; }
  // An Unknown if there is none.
  const Term& operator[](size_t index) const;
};

using Form = Term::Form;

// The file's statements, as a Block.
Term terms_of(const SourceFile& file);

// Calls `visit` on `term` and on all within it, outermost first.
void for_each_term(const Term& term, const std::function<void(const Term&)>& visit);
// "a.b.c" for a chain of members that starts at a name; else empty.
std::string dotted(const Term& term);
// The same for what a call calls, or else for the term itself.
std::string called(const Term& term);
bool is_capitalised(std::string_view name);

}  // namespace understudy::terms
