// The comments that `check` reads: LemmaScript's `//@ NAME TEXT` and uneffect's `/* uneffect:NAME TEXT */`. Python and
// Ruby write `#@ NAME TEXT` and `# uneffect:NAME TEXT`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sources/syntax.hpp"

namespace understudy {

struct Directive {
  std::string name;  // "ensures"
  std::string text;  // the rest, trimmed, on one line
  bool uneffect = false;
  int line = 0;
  // The rest is filled by directives_in alone.
  int column = 1;
  Node within;  // the innermost node that holds it
  Node next;    // the child of `within` that follows it, which may be punctuation; absent at the end of the file
};

// Nothing for an ordinary comment. Any name is taken.
std::optional<Directive> directive_of(const Comment& comment);

bool has_directive(const std::vector<Comment>& comments, std::string_view name);
// Those before a function, or before the declaration that it is the value of.
std::vector<Comment> comments_before(Node function);

// Those, and the ones before its first statement.
std::vector<Comment> opening_comments(Node function);

// In the order written. Throws an Error, as "file:line:column: cause", for a name that is no directive.
std::vector<Directive> directives_in(const SourceFile& source, const fs::path& path);

}  // namespace understudy
