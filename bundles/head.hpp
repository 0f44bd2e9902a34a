// All that a corpus or a bundle holds besides its examples.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bundles/gap.hpp"
#include "bundles/rules.hpp"
#include "bundles/subject.hpp"

namespace understudy {

constexpr int kFormat = 1;

using Environment = std::map<std::string, std::string>;

// What held for every example of an operation. It is a guess, and fails nothing unless it is promoted.
struct Invariant {
  std::string op;
  std::string holds;  // an expression over args, kwargs and result
  uint64_t support = 0;
};

// How much of one of the legacy's files the examples reach.
struct FileCoverage {
  std::string file;
  uint64_t lines = 0, reached = 0;
};

struct Head {
  std::string language;  // empty if unknown
  std::string runtime;   // its version
  bool observes = false;
  Environment environment;  // the time zone and locale
  std::vector<Subject> subjects;
  Declarations declared;
  std::vector<Gap> gaps;
  std::vector<std::string> assumptions;
  std::vector<Invariant> invariants;
  std::vector<FileCoverage> coverage;
  List models;     // learned state machines, each a record with its `subject`; docs/models.md gives the rest
  Record effects;  // of each operation, from the legacy's source; docs/effects.md gives the rest

  // "python3 3.11.7".
  std::string legacy_description() const;
};

// Rejects a stored file whose `format` this release does not know.
void check_format(const YamlNode& document);

Head read_head(const YamlNode& document);
Record to_record(const Head& head);

// Adds `gap`, or its count to the one that says the same.
void add_gap(std::vector<Gap>& gaps, Gap gap);

}  // namespace understudy
