// The functions and classes that a legacy's source defines. Names within names are joined by dots, also in Ruby.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "sources/terms/dialect.hpp"
#include "sources/terms/term.hpp"

namespace understudy::terms {

struct FunctionDefinition {
  fs::path file;
  std::string owner;  // empty at the top level
  std::string name;   // "$new" for a constructor
  // nullptr if the name is bound in another way, or more than once.
  const Term* function = nullptr;
  std::vector<Term> parameters;  // without the object
  bool is_public = false;
};

class Definitions {
 public:
  explicit Definitions(const Dialect& dialect);
  Definitions(const Definitions&) = delete;

  // Throws an Error if the file cannot be read.
  void read(const fs::path& file);

  const Dialect& dialect() const { return dialect_; }
  const std::vector<FunctionDefinition>& functions() const { return functions_; }

  // Whether a part of it could not be parsed, and may define more.
  bool has_errors(const fs::path& file) const { return unparsed_.contains(file); }

  // The error class that `name` means within `owner`; empty if it is neither defined nor built in.
  std::string error_class(const std::string& name, std::string owner = "") const;
  // All that are known to derive from it.
  std::set<std::string> subclasses(const std::string& name) const;

 private:
  void read_scope(const std::vector<Term>& statements, const std::string& owner, bool is_class);
  void read_assignment(const Term& assignment, const std::string& owner);
  void bind(const std::string& owner, const std::string& name, const Term& value, bool is_public, bool is_method);
  FunctionDefinition* find(const std::string& owner, const std::string& name);

  const Dialect& dialect_;
  std::deque<Term> files_;
  fs::path file_;
  std::set<fs::path> unparsed_;
  std::vector<FunctionDefinition> functions_;
  std::map<std::string, std::vector<std::string>> bases_;  // of each class, as written
};

// A target or a class as definitions name it, and back as the language's shim reports it.
std::string with_dots(std::string name);
std::string reported_name(const std::string& name, const Dialect& dialect);

}  // namespace understudy::terms
