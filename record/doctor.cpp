#include "record/doctor.hpp"

#include <algorithm>

#include "adapters/legacy.hpp"
#include "adapters/translator.hpp"
#include "bundles/bundle.hpp"
#include "bundles/text.hpp"
#include "bundles/waivers.hpp"
#include "bundles/yaml.hpp"
#include "record/init.hpp"
#include "reports/visible.hpp"

namespace understudy {
namespace {

constexpr Seconds kTimeout{10};

std::string started(const Host& host, const Greeting& greeting) {
  const std::string runtime(trimmed(greeting.language + " " + greeting.runtime));
  return host.launch().program.description() + (host.is_per_call() ? " is there" : " starts") +
         (runtime.empty() ? "" : ", in " + runtime);
}

class Doctor {
 public:
  Doctor(const Project& project, const std::function<void(std::string_view)>& show) : project_(project), show_(show) {}

  size_t examine() {
    for (const char* runtime : {"python3", "ruby", "node", "java", "cc"}) check_runtime(runtime);
    check_sandbox();
    attempt("boundary", [&] { check_boundary(); });
    attempt("bundle", [&] { check_bundle(); });
    attempt("waivers", [&] { check_waivers(); });
    return problems_;
  }

 private:
  void tell(std::string_view standing, std::string_view topic, const std::string& text) {
    show_(fmt::format("{:9}{:13}{}\n", standing, topic, joined(visible_lines(text), "\n" + std::string(22, ' '))));
  }

  void attempt(std::string_view topic, const std::function<void()>& check, bool needed = true) try {
    check();
  } catch (const Error& error) {
    problems_ += needed ? 1 : 0;
    tell(needed ? "problem" : "warning", topic, error.what());
  }

  void check_runtime(const std::string& name) {
    if (find_executable(name, project_.root).empty())
      return tell("absent", name, "needed only for a program that runs on it");
    const auto ask = [&] {
      const Finished asked =
          run_to_end({{name, name == "java" ? "-version" : "--version"}, project_.root}, "", kTimeout);
      if (!asked.succeeded()) fail("asked for its version, it {}", asked.description);
      const std::string& text = asked.output.empty() ? asked.errors : asked.output;
      tell("ok", name, text.substr(0, text.find('\n')));
    };
    attempt(name, ask, false);
  }

  void check_sandbox() {
    const std::optional<std::string> fault = sandbox_fault();
    if (!fault) return tell("ok", "sandbox", "invented inputs get no network, and write only to a scratch folder");
    tell("warning", "sandbox", *fault + "\nInvented inputs will not run, unless you give --allow-side-effects.");
  }

  void check_boundary() {
    if (is_unwritten(project_.boundary, "boundary.yml")) {
      return tell("absent", "boundary", "to record, run `understudy discover`, or `understudy init` and fill it in");
    }
    const Boundary boundary = load_boundary(project_);
    tell("ok", "boundary", shown(project_.boundary) + " has " + counted(boundary.subjects.size(), "subject"));
    // Once there is a bundle, the legacy and its tests may be gone.
    const bool needed = !fs::exists(project_.spec);
    attempt(
        "legacy", [&] { check_legacy(boundary); }, needed);
    if (boundary.driver.empty()) return;
    const auto check_driver = [&] {
      if (find_executable(boundary.driver[0], boundary.legacy.root).empty())
        fail("{}: there is no executable \"{}\"", shown(project_.boundary), boundary.driver[0]);
      tell("ok", "driver", boundary.driver[0] + " is there");
    };
    attempt("driver", check_driver, needed);
  }

  void check_legacy(const Boundary& boundary) {
    const Host host(legacy_launch(boundary, kTimeout));
    const Greeting greeting = host.open()->greeting;
    tell("ok", "legacy", started(host, greeting));
    attempt("boundary", [&] {
      const Head head = describe_legacy(boundary, greeting);
      const auto is_listed = [](const Subject& subject) { return !subject.operations.empty(); };
      if (std::ranges::all_of(head.subjects, is_listed)) check_names(head.declared, head.subjects);
    });
  }

  void check_bundle() {
    if (!fs::exists(project_.spec)) {
      const bool recorded = fs::exists(project_.corpus);
      tell("absent", "bundle",
           fmt::format("run {}`understudy synthesize`", recorded ? "" : "`understudy record`, then "));
      return attempt("adapter", [&] { names_a_replacement(); });
    }
    const BundleReader bundle(project_.spec);
    tell("ok", "bundle",
         fmt::format("{} has {} and {}, and its checksum matches", shown(project_.spec),
                     counted(bundle.example_count(), "example"), counted(bundle.head().gaps.size(), "gap")));
    for (const Gap& gap : bundle.head().gaps) {
      if (gap.kind == "no_examples") tell("warning", "bundle", gap.op + ": " + gap.detail);
    }
    attempt("adapter", [&] { check_adapter(bundle.head()); });
  }

  bool names_a_replacement() const {
    if (!project_.adapter_named && !fs::exists(project_.adapter)) return false;
    const YamlNode document = YamlNode::parse(read_file(project_.adapter), shown(project_.adapter));
    return !read_program(document["replacement"], project_.root).words.empty();
  }

  void check_adapter(const Head& head) {
    const bool named = names_a_replacement();
    // The mappings can be checked without a replacement.
    const Adapter adapter =
        load_adapter(project_, named ? std::vector<std::string>() : std::vector<std::string>{"-"}, head);
    if (fs::exists(project_.adapter)) tell("ok", "adapter", shown(project_.adapter) + " fits the bundle");
    if (!named) return tell("absent", "replacement", "name it in adapter.yml, or give `verify` --require FILE");
    attempt("replacement", [&] {
      const Host host(replacement_launch(adapter, head, kTimeout));
      const Greeting greeting = host.open()->greeting;
      const Translator fits(head, adapter, greeting);
      tell("ok", "replacement", started(host, greeting));
    });
  }

  void check_waivers() {
    const std::vector<Waiver> waivers = load_waivers(project_.waivers());
    if (!waivers.empty())
      tell("ok", "waivers", shown(project_.waivers()) + " has " + counted(waivers.size(), "waiver"));
    for (const Waiver& waiver : waivers) {
      if (waiver.expired()) tell("warning", "waivers", waiver.id + " expired on " + waiver.expires);
    }
  }

  const Project& project_;
  const std::function<void(std::string_view)>& show_;
  size_t problems_ = 0;
};

}  // namespace

bool doctor(const Project& project, const std::function<void(std::string_view)>& show) {
  const size_t problems = Doctor(project, show).examine();
  show(problems == 0 ? "\nNo problem found.\n" : fmt::format("\n{} found.\n", counted(problems, "problem")));
  return problems == 0;
}

}  // namespace understudy
