// What a user declares about behaviour in boundary.yml, and the bundle carries on: comparison rules, contracts,
// externals and redactions. Each is read from and written to the same YAML in both files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bundles/expression.hpp"
#include "bundles/path.hpp"
#include "bundles/value.hpp"

namespace understudy {

class YamlNode;

// `op` is "Words.split", "Words", "Words.*", or empty for every operation.
bool applies_to(std::string_view op, std::string_view name);

struct Rule {
  std::string op;
  Path path;  // empty, for a tolerance: everywhere
  std::optional<double> tolerance;
  bool unordered = false, ignore = false, placeholder = false;
  std::string place;

  // "Words.score: return[*].weight may be off by 0.01".
  std::string description() const;
};

struct Contract {
  std::string op;
  std::vector<Expression> requirements, guarantees;
  // Where `when` holds, the call raises `error`.
  struct Raises {
    Expression when;
    std::string error;
    std::string from;
  };
  std::vector<Raises> raises;
  std::string place;
};

struct External {
  std::string target;
  std::vector<std::string> operations;
};

struct Redaction {
  std::string op;
  Path path;
  bool keep = false;  // the value here is no secret, whatever it looks like
  std::string place;
};

struct Declarations {
  std::vector<Rule> rules;
  std::vector<Contract> contracts;
  std::vector<External> externals;
  std::vector<Redaction> redactions;
  std::vector<std::string> writable;  // in the sandbox
};

// The names that a contract, a mapping or a waiver's region may use.
const std::vector<std::string>& call_names();
const std::vector<std::string>& result_names();

Expression read_expression(const YamlNode& node, const std::vector<std::string>& names);
// From the `compare`, `contracts`, `externals`, `redact` and `sandbox` members of `document`, and back.
Declarations read_declarations(const YamlNode& document);
Record to_record(const Declarations& declared);

}  // namespace understudy
