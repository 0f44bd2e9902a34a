// adapter.yml: what the replacement is, and how its names and shapes map to the legacy's.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "adapters/host.hpp"
#include "bundles/compare.hpp"
#include "bundles/project.hpp"

namespace understudy {

// Of an operation or an external. `args` and `kwargs` compute the replacement's from the legacy's.
struct Mapping {
  std::string call;  // empty if the name is the same
  std::optional<std::vector<Expression>> args;
  std::vector<std::pair<std::string, Expression>> kwargs;
  // An operation's computes the legacy's result from the replacement's; an external's, what to answer the replacement.
  std::optional<Expression> result;
  bool async = false;
  std::string place;

  bool reshapes() const { return args || !kwargs.empty(); }
};

struct SubjectMapping {
  std::optional<std::string> target;
  std::optional<Expression> state;
  std::map<std::string, Mapping, std::less<>> operations;
  std::string place;
};

struct Adapter {
  Program replacement;
  std::map<std::string, SubjectMapping, std::less<>> subjects;
  ErrorNames errors;
  ClassNames classes;
  std::map<std::string, Mapping, std::less<>> externals;
};

// `required`, from --require, or else `instead`, stands in for the file's own replacement. Throws an Error if a mapping
// names nothing in `head`.
Adapter load_adapter(const Project& project, const std::vector<std::string>& required, const Head& head,
                     const Program& instead = {});

// How to start the replacement so that it serves what `head` describes.
Launch replacement_launch(const Adapter& adapter, const Head& head, Seconds timeout);

}  // namespace understudy
