// Two functions, found, typed and translated, with what the project says about them. Nothing has run yet.
#pragma once

#include <array>

#include "adapters/adapter.hpp"
#include "prove/f4/prove.hpp"
#include "search/ledger.hpp"
#include "sources/ir/front_end.hpp"

namespace understudy::f4 {

enum Role : uint8_t { kLegacy, kReplacement };
constexpr std::array<Role, 2> kRoles = {kLegacy, kReplacement};

// All of it is optional: two files are enough for a proof.
struct Setting {
  explicit Setting(const Project& project);

  const Project& project;
  Head head;  // the bundle's, or else what boundary.yml and adapter.yml name
  bool has_bundle = false;
  Program legacy, replacement;
  Adapter adapter;
  std::vector<Waiver> waivers;
};

// The files that have been read, by side, root and language.
using Library = std::map<std::tuple<Role, fs::path, std::string>, ir::Sources>;

struct Half {
  fs::path file, root;
  Program configured;  // if the project's YAML names the file, how it says to run it
  ir::Sources* sources = nullptr;
  const ir::FrontEnd* front_end = nullptr;
  ir::Definition definition;
  bool needs_object = false;  // as its first argument
  std::vector<ir::Parameter> parameters;
  std::vector<ir::Type> types;  // of the arguments that it is given
  ir::Translation translation;
  std::map<std::string, std::string> stand_ins;

  // How many of its parameters, and of its arguments, are no keywords.
  size_t positional_parameters() const;
  size_t positional_arguments() const;
  // How many of the last of those parameters need no argument.
  size_t optional_parameters() const;
  // Each unknown call that it may make, with the type of its result where that is used.
  std::vector<std::pair<ir::Callee, ir::Type>> callees() const;
};

struct Pair {
  // Throws an Error if a function is missing, or a parameter has no type. The last `omitted` arguments are not given.
  Pair(const Setting& setting, const Options& options, const Pairing& pairing, Library& library, size_t omitted = 0);

  std::string name() const { return subject + "." + operation; }
  bool same_language() const { return halves[kLegacy].front_end == halves[kReplacement].front_end; }

  std::string subject, operation;
  std::array<Half, 2> halves;
  Mapping mapping;
  decltype(Adapter::externals) externals;  // by the legacy's names
  // Why it cannot even be sampled; and why it cannot be proved. Either may be empty.
  std::string unusable, obstacle;

 private:
  void translate(const Options& options, const Operation* recorded, size_t omitted);
  void check_object(const Setting& setting);
  void match_callees();
};

}  // namespace understudy::f4
