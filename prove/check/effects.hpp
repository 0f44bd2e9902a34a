// Holds functions to their declared effects, to a baseline and to an assurance profile.
#pragma once

#include "prove/check/checker.hpp"
#include "sources/effects/analysis.hpp"

namespace understudy {

std::vector<CheckJob> effect_jobs(const std::vector<CheckedFile>& files, const CheckOptions& options);

// At the first call of the fact's chain, with the whole chain.
Diagnostic diagnostic_of(const effects::Analysis& analysis, const effects::Fact& fact, Diagnostic::Severity severity,
                         std::string rule, std::string message);

// The stored effects of functions, by file, name and occurrence among namesakes.
class EffectBaseline {
 public:
  explicit EffectBaseline(const CheckOptions& options);

  // Notes the function, and returns what it has gained.
  std::vector<Diagnostic> add(const effects::Analysis& analysis, const effects::Function& function);
  void write() const;

 private:
  struct Entry {
    std::vector<effects::Allowance> effects;
    std::set<std::string> unknown;
    std::vector<std::string> parameters;
  };

  const CheckOptions& options_;
  std::map<std::tuple<std::string, std::string, int64_t>, Entry> stored_;
  std::map<std::pair<std::string, std::string>, int64_t> seen_;
  std::vector<std::string> lines_;
};

}  // namespace understudy
