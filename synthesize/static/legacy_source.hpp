// What the legacy's source says about the boundary: which function each operation is, and which name in a test calls
// it.
#pragma once

#include <optional>

#include "bundles/boundary.hpp"
#include "sources/terms/definitions.hpp"

namespace understudy::statics {

using namespace terms;

// A name as a test reaches it: members of an import, or of nothing.
struct Reference {
  std::optional<std::string> module;
  std::vector<std::string> members;
  std::string alias;  // the test's own name for the module
};

class LegacySource {
 public:
  // Reads the required files that exist, those beside them, and `more`. `language` may be empty. Throws an Error if the
  // legacy is in no language that can be read.
  LegacySource(const Program& legacy, const std::string& language, const std::vector<fs::path>& more);

  const Definitions& definitions() const { return definitions_; }
  const Dialect& dialect() const { return definitions_.dialect(); }
  bool is_readable() const { return readable_; }

  // The definitions of a subject's functions, whether they are its operations or not.
  std::vector<const FunctionDefinition*> functions_of(const Subject& subject) const;
  // Whether it is the legacy's, or a name within it.
  bool owns(const Reference& reference, const fs::path& test, const std::vector<Subject>& subjects) const;
  // The subject and the operation that `reference` names, where a class stands for its `$new`.
  std::optional<std::pair<const Subject*, std::string>> operation(const Reference& reference, const fs::path& test,
                                                                  const std::vector<Subject>& subjects) const;

 private:
  // The ways to read it as a dotted name within the legacy.
  std::vector<std::string> readings(const Reference& reference, const fs::path& test) const;
  std::string owner_of(const Subject& subject) const;

  Definitions definitions_;
  std::vector<fs::path> required_;  // files, or modules as if they were
  std::vector<fs::path> named_;     // the same, and `more`
  bool readable_ = false;
};

}  // namespace understudy::statics
