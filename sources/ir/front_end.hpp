// What a language supplies to be translated, and how a translation is asked for. A new language is a row in
// front_end.cpp. docs/intermediate-form.md says how to write one.
#pragma once

#include <any>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sources/ir/function.hpp"

namespace understudy::ir {

class Builder;

// A file's text as its compiler reads it.
struct Expanded {
  std::string text;
  std::vector<fs::path> included;
};

// The files of one program that have been read: the legacy and the replacement never share one. Their nodes are valid
// while this lives.
class Sources {
 public:
  // `language` is as for grammar_of. Imports are also looked for in `project`.
  explicit Sources(std::string language = "", fs::path project = fs::current_path())
      : language_(std::move(language)), project_(std::move(project)) {}

  // Throws an Error if it cannot be read, or has no grammar.
  Node root_of(const fs::path& file);
  const fs::path& file_of(Node node) const;
  Place place_of(Node node) const;
  std::vector<fs::path> files() const;
  const fs::path& project() const { return project_; }

  // What a front end has worked out about a whole file, which is made from its root once.
  template <typename Index>
  const Index& index_of(Node root) {
    std::any& kept = indexes_[file_of(root).native()];
    return kept.has_value() ? std::any_cast<Index&>(kept) : kept.emplace<Index>(root);
  }

  // Whether translations follow `extern`, `havoc` and `skip`, and mark what a contract forbids.
  bool is_for_contracts = false;

 private:
  std::string language_;
  fs::path project_;
  std::map<fs::path, SourceFile> files_;
  std::vector<fs::path> included_;
  std::map<std::string, std::any> indexes_;
};

struct Definition {
  std::string name;  // as the user names it: "total", or "Cart.total"
  Node node;
  // How the shim finds it: a subject's `target`, which may be empty, and the operation to list.
  std::string target, operation;
  bool exported = true;
  // Of a method: whether its object can be made with any values in its fields, as far as their types allow.
  bool takes_any_state = false;
};

struct Parameter {
  std::string name;
  std::optional<Type> type;  // nothing if it is not declared
};

struct FrontEnd {
  // What "int", "float", "string" and "null" mean in --types and in a bundle. If `integer` is a float, --ints applies.
  Type integer, real, text, null;
  // The functions of a file that can be called without an object, exported or not.
  std::vector<Definition> (*definitions)(Node root);
  // Throws Unsupported for a type or a kind of parameter that the form lacks.
  std::vector<Parameter> (*parameters)(Sources& sources, const Definition& definition);
  // Names the arguments, of which there may be too few or too many, and builds the body.
  void (*translate)(Builder& builder, const Definition& definition, const std::vector<Var>& arguments);
  // The language's own words for --types, such as "long". May be null.
  std::optional<Type> (*type_named)(std::string_view word);
  // For a language with a preprocessor. May be null.
  Expanded (*expand)(const fs::path& file);
  // For contracts: the function or constant that a name stands for in a file, through imports too. A constant's node is
  // its identifier, and translates as a function without parameters. May be null.
  std::optional<Definition> (*named)(Sources& sources, Node root, std::string_view name);
  // The methods of objects, each with the object as its first parameter. May be null.
  std::vector<Definition> (*methods)(Node root);
  // The text to run in place of the file that holds `definitions`, so that the shim can call them and intercept
  // `callees`. Nothing where the file itself will do. May be null.
  std::optional<std::string> (*runnable)(const std::vector<Definition>& definitions,
                                         const std::vector<Callee>& callees);
  // For a compiled language: files, by name, that define what a file calls but the program lacks. May be null.
  std::map<std::string, std::string> (*stand_ins)(Sources& sources, Node root);
};

// By its extension; nullptr if there is none.
const FrontEnd* front_end_of(const fs::path& file, std::string_view language = "");

// What cannot be translated becomes an Unsupported statement, so this throws only if a file cannot be read.
Translation translate(Sources& sources, const Definition& definition, const std::vector<Type>& arguments);

}  // namespace understudy::ir
