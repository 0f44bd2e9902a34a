// What a language supplies to be translated, and how a translation is asked for. A new language is a row in
// front_end.cpp. docs/intermediate-form.md says how to write one.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sources/ir/function.hpp"

namespace understudy::ir {

class Builder;

// The files that have been read. Their nodes are valid while this lives.
class Sources {
 public:
  // Throws an Error if it cannot be read, or has no grammar.
  Node root_of(const fs::path& file);
  const fs::path& file_of(Node node) const;
  Place place_of(Node node) const;
  std::vector<fs::path> files() const;

 private:
  std::map<fs::path, SourceFile> files_;
};

struct Definition {
  std::string name;  // as the user names it: "total", or "Cart.total"
  Node node;
  // How the shim finds it: a subject's `target`, which may be empty, and the operation to list.
  std::string target, operation;
  bool exported = true;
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
};

// By its extension; nullptr if there is none.
const FrontEnd* front_end_of(const fs::path& file);

// What cannot be translated becomes an Unsupported statement, so this throws only if a file cannot be read.
Translation translate(Sources& sources, const Definition& definition, const std::vector<Type>& arguments);

}  // namespace understudy::ir
