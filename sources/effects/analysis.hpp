// Effect inference for the files of one language, with all that they import. docs/effects.md gives the rules.
#pragma once

#include <memory>

#include "sources/effects/inference.hpp"
#include "sources/tsconfig.hpp"

namespace understudy::effects {

struct Input {
  fs::path path;                     // absolute
  std::optional<SourceFile> source;  // read from `path` if absent
};

struct Settings {
  fs::path table;  // the user's; may be empty
  Tsconfig config;
  std::set<std::string, std::less<>> cut;  // names whose calls are left out
  bool inputs_only = false;                // no summary is asked for but those of the inputs' own functions
};

struct Step {
  fs::path file;
  int line, column;
  std::string text;  // "spread calls jitter"
};

// "javascript", "python" or "ruby"; empty if its effects cannot be inferred.
std::string_view family_of(const fs::path& file);
// .understudy/effects.yml, if it exists.
fs::path default_table(const fs::path& root);

class Analysis {
 public:
  // `inputs` are of one family, and there is at least one.
  Analysis(const std::vector<Input>& inputs, const Settings& settings);

  // The inputs first, in order.
  const std::deque<Module>& modules() const { return modules_; }
  const Table& table() const { return table_; }
  const Summary& of(const Function& function) const { return inference_->of(function); }
  // Its effects and pending calls, less a constructor's writes to its own object.
  std::vector<const Fact*> facts(const Function& function) const;
  // The calls that lead from a function to the source of one of its facts.
  std::vector<Step> chain(const Fact& fact) const;
  // What it calls, at any depth, that could not be resolved.
  std::set<std::string> unknown_calls(const Function& function) const;
  // Whether a call does nothing but return: of a function that the first module declares, or of a row of the table.
  bool is_pure(const std::string& name) const;
  // What a dotted name such as "Cart.total" stands for in the first `inputs` modules.
  std::vector<const Function*> find(const std::string& name, size_t inputs) const;

 private:
  void load(std::vector<Input> inputs, const Settings& settings);

  std::string_view family_;
  Table table_;
  std::deque<Module> modules_;
  std::vector<const Function*> functions_;
  std::unique_ptr<Flow> flow_;
  std::unique_ptr<Inference> inference_;
};

}  // namespace understudy::effects
