// A program made ready to run: its shim unpacked and set up in a scratch folder. Sessions are opened from it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "adapters/language.hpp"
#include "adapters/session.hpp"
#include "bundles/cleanup.hpp"
#include "bundles/error.hpp"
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

struct Opening {
  Opening(Inputs inputs = Inputs::Real, bool coverage = false, std::optional<Seconds> timeout = {})
      : inputs(inputs), coverage(coverage), timeout(timeout) {}

  Inputs inputs;
  bool coverage;                   // even if the launch did not ask for it
  std::optional<Seconds> timeout;  // in place of the launch's
  bool probed = false;             // it runs the copies given to `set_probed`
};

// A program cannot run in the sandbox, or there is none.
class SandboxError : public Error {
 public:
  using Error::Error;
};

using Sessions = std::vector<std::unique_ptr<Session>>;

class Host {
 public:
  explicit Host(Launch launch);

  const Launch& launch() const { return launch_; }
  bool is_per_call() const;
  bool has_shim() const { return launch_.program.form == Program::Form::Require; }

  // The shims that record inside a driver are also those that measure coverage.
  bool measures_coverage() const { return !shim_.recording.empty(); }

  // For invented inputs, what this throws is a SandboxError.
  std::unique_ptr<Session> open(const Opening& how = {}) const;
  // `jobs` of them; or if that is 0, one for each core where `units` are enough to pay for starting them.
  Sessions open(size_t jobs, uint64_t units, const Opening& how = {}) const;

  // Stores the text to run in place of each of these files.
  void set_probed(const std::map<fs::path, std::string>& copies) const;

  // The variables with which a driver's processes write their calls to `output`. Throws an Error if they cannot.
  Environment recording_environment(const fs::path& output) const;

 private:
  Command sandboxed() const;
  std::unique_ptr<Session> start(const Command& command, Seconds timeout) const;
  Value setup(const Value& output) const;

  Launch launch_;
  ScratchFolder scratch_;
  std::vector<std::string> required_;
  Shim shim_;
};

// The time zone and locale of this process, as variables to run a program with.
Environment current_environment();

}  // namespace understudy
