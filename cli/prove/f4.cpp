#include "cli/prove/f4.hpp"

#include <cmath>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "cli/prove/levels.hpp"
#include "cli/shared_options.hpp"

namespace understudy {
namespace {

// A long double holds every 64-bit integer.
std::optional<long double> bound(std::string_view option, const std::string& text) {
  if (text.empty()) return std::nullopt;
  char* end = nullptr;
  const long double number = std::strtold(text.c_str(), &end);
  if (*end != '\0' || !std::isfinite(static_cast<double>(number)))
    fail("{} takes a finite number, not \"{}\"", option, text);
  return number;
}

Report prove_one(const Project& project, const RunOptions& run, const ProofFlags& flags, const f4::Pairing& pairing) {
  if (!run.require.empty()) fail("--require does not apply to a proof, which is given its two files");
  return f4::prove(project, run, flags.read(), {pairing}).report;
}

}  // namespace

std::vector<Option> ProofFlags::options() {
  return {{"--types", "T,...", "the types of parameters that have no annotation, such as int,string", &options_.types},
          {"--ints", "", "numbers are integers, and no integer result leaves ±2^53", &options_.ints},
          {"--money", "", "numbers are whole cents, and arithmetic is exact", &options_.money},
          {"--min", "N", "the least value of every number in the arguments", &min_},
          {"--max", "N", "the greatest", &max_},
          {"--paranoid", "", "validate the translation on 2,000 samples, not 200", &options_.paranoid},
          {"--non-blocking-tags", "A,B", "unknown calls to leave out: logging, metrics, or their names", &tags_},
          {"--solver", "NAME", "z3, the only one", &solver_, false, 0, 0, {"z3"}},
          {"--validate-translation", "", "it always is", &validates_}};
}

f4::Options ProofFlags::read() const {
  f4::Options read = options_;
  read.min = bound("--min", min_);
  read.max = bound("--max", max_);
  for (const std::string& tag : split(tags_, ',')) {
    if (!trimmed(tag).empty()) read.non_blocking_tags.emplace_back(trimmed(tag));
  }
  return read;
}

void ProofCommand::add_options_to(Subcommand& command) {
  command.add(flags.options());
  command.add(run_options(run, "replacement"));
  command.add(output.options());
  command.add(project_options(project));
}

Level f4_level() {
  const auto flags = std::make_shared<ProofFlags>();
  const auto pairing = std::make_shared<f4::Pairing>();
  Level level{
      "f4",
      {{"--old-source", "FILE", "the legacy's file", &pairing->legacy.file},
       {"--old-method", "NAME", "its function", &pairing->legacy.name},
       {"--new-source", "FILE", "the replacement's file", &pairing->replacement.file},
       {"--new-method", "NAME", "its function; default: the adapter's, or the same name", &pairing->replacement.name}},
      [=](const Project& project, const RunOptions& run) {
        if (pairing->legacy.file.empty() || pairing->legacy.name.empty() || pairing->replacement.file.empty()) {
          fail("`--level f4` needs --old-source FILE, --old-method NAME and --new-source FILE");
        }
        return prove_one(project, run, *flags, *pairing);
      }};
  for (Option& option : flags->options()) level.options.push_back(std::move(option));
  return level;
}

Subcommand compare_command() {
  struct Given : ProofCommand {
    f4::Pairing pairing;
  };
  const auto given = std::make_shared<Given>();
  Subcommand command{"compare",
                     "understudy compare --old old/tax.py --new src/tax.ts --fn tax_due",
                     {{"--old", "FILE", "the legacy's file", &given->pairing.legacy.file, true},
                      {"--new", "FILE", "the replacement's file", &given->pairing.replacement.file, true},
                      {"--fn", "NAME", "the function", &given->pairing.legacy.name, true}},
                     nullptr,
                     [given] {
                       given->project.locate();
                       return given->output.deliver(given->project, [&] {
                         return prove_one(given->project, given->run, given->flags, given->pairing);
                       });
                     }};
  given->add_options_to(command);
  return command;
}

}  // namespace understudy
