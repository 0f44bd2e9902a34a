// A program made ready to run: its shim unpacked and set up in a scratch folder. Sessions are opened from it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "adapters/language.hpp"
#include "adapters/session.hpp"
#include "bundles/cleanup.hpp"
#include "bundles/rules.hpp"
#include "bundles/subject.hpp"

namespace understudy {

// docs/shims.md explains most of these, under "Setup".
struct Launch {
  std::string role;  // "the legacy" or "the replacement"
  Program program;
  std::vector<Subject> subjects;  // in the program's own names
  std::vector<External> externals;
  Environment environment;
  Seconds timeout{10};
  bool live = false;
  bool coverage = false;
  std::vector<std::string> writable;  // below the program's root
  bool allow_side_effects = false;
  Seconds start_up{60};
  uint64_t memory = 0;  // the most bytes that each process may allocate; 0 for no limit
};

constexpr std::string_view kSandboxAdvice =
    "List a folder under `sandbox: {writable: [...]}` or a service under `externals:`, or give --allow-side-effects.";

// Inputs that understudy made up run in the sandbox.
enum class Inputs { Real, Invented };

using Sessions = std::vector<std::unique_ptr<Session>>;

class Host {
 public:
  explicit Host(Launch launch);

  const Launch& launch() const { return launch_; }
  bool is_per_call() const;
  bool has_shim() const { return launch_.program.form == Program::Form::Require; }

  // For invented inputs, this throws an Error if there is no working sandbox.
  std::unique_ptr<Session> open(Inputs inputs = Inputs::Real) const;
  // `jobs` of them; or if that is 0, one for each core where `units` are enough to pay for starting them.
  Sessions open(size_t jobs, uint64_t units, Inputs inputs = Inputs::Real) const;

  // The variables with which a driver's processes write their calls to `output`. Throws an Error if they cannot.
  Environment recording_environment(const fs::path& output) const;

 private:
  Command sandboxed() const;
  Value setup(const Value& output) const;

  Launch launch_;
  ScratchFolder scratch_;
  std::vector<std::string> required_;
  Shim shim_;
};

// The time zone and locale of this process, as variables to run a program with.
Environment current_environment();

}  // namespace understudy
