#include "adapters/host.hpp"

#include <sys/resource.h>

#include <algorithm>

#include "adapters/per_call.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/parallel.hpp"

namespace understudy {
namespace {

// A second server pays for its start-up only on this many units, and small runs stay on one process.
constexpr uint64_t kUnitsWorthSharing = 20'000;

constexpr std::array kLocaleVariables = {"LANG",        "LANGUAGE",    "LC_ALL",     "LC_COLLATE", "LC_CTYPE",
                                         "LC_MESSAGES", "LC_MONETARY", "LC_NUMERIC", "LC_TIME",    "TZ"};

std::vector<std::string> resolve_required(const Program& program, const Language& language) {
  std::vector<std::string> required;
  for (const std::string& word : program.words) {
    const fs::path path = (program.root / word).lexically_normal();
    const bool named_as_file = std::ranges::count(language.extensions, path.extension().string()) > 0;
    const bool is_file = fs::is_regular_file(path) ? named_as_file || word.find('/') != word.npos : fs::exists(path);
    if (!is_file && (program.language.empty() || word.starts_with('.') || word.starts_with('/'))) {
      fail("{}: there is no file {}{}", program.place, shown(path),
           named_as_file ? "" : "; for an installed module, add `language:`");
    }
    required.push_back(is_file ? path.string() : word);
  }
  return required;
}

// A `program:` runs in a folder of its own, from which it must still find the script or the jar that its command names.
std::vector<std::string> anchored(const Program& program) {
  std::vector<std::string> words = program.words;
  for (std::string& word : words) {
    const bool searched = &word == words.data() && word.find('/') == std::string::npos;
    const bool operand = &word != words.data() && *(&word - 1) == "-m";
    std::error_code too_long;
    if (searched || operand || word.empty() || !fs::exists(program.root / word, too_long)) continue;
    word = (program.root / word).lexically_normal();
  }
  return words;
}

}  // namespace

Host::Host(Launch launch) : launch_(std::move(launch)) {
  const Program& program = launch_.program;
  if (has_shim()) {
    const Language& language = language_of(program);
    required_ = resolve_required(program, language);
    const Value settings = setup({});
    write_file(scratch_.path() / "serve.json", to_json(settings));
    Record measuring = settings.record();
    set(measuring, "coverage", true);
    write_file(scratch_.path() / "cover.json", to_json(measuring));
    shim_ = language.prepare({program, required_, settings, scratch_.path()});
    shim_.serve.variables["UNDERSTUDY_SETUP"] = scratch_.path() / "serve.json";
  } else {
    shim_.serve.words = program.form == Program::Form::CommandLine ? anchored(program) : program.words;
  }
  shim_.serve.folder = program.root;
  if (rlimit limit{}; launch_.memory > 0 && getrlimit(RLIMIT_DATA, &limit) == 0) {
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, launch_.memory);
    shim_.serve.confine = [limit] { return setrlimit(RLIMIT_DATA, &limit) == 0; };
  }
  if (!launch_.environment.empty()) {
    for (const char* name : kLocaleVariables) shim_.serve.variables[name] = launch_.environment[name];
  }
}

Value Host::setup(const Value& output) const {
  Record subjects;
  for (const Subject& subject : launch_.subjects) {
    std::vector<std::string> operations = subject.operation_names();
    std::erase(operations, "$new");
    subjects.push_back(
        {subject.name,
         Record{{"target", subject.target.empty() ? Value() : subject.target},
                {"operations", subject.operations.empty() ? Value() : Value::from_strings(operations)},
                {"state", subject.state ? Value::from_strings(subject.state->members_read("self")) : List()},
                {"stateful", subject.stateful}}});
  }
  return Record{{"root", launch_.program.root.string()},
                {"require", Value::from_strings(required_)},
                {"subjects", subjects},
                {"externals", *find(to_record(Declarations{.externals = launch_.externals}), "externals")},
                {"live", launch_.live},
                {"coverage", launch_.coverage},
                {"output", output}};
}

Command Host::sandboxed() const {
  Command command = shim_.serve;
  command.writable = {scratch_.path() / "writable"};
  for (const std::string& folder : launch_.writable) command.writable.push_back(launch_.program.root / folder);
  for (const fs::path& folder : command.writable) {
    if (!fs::exists(folder)) fs::create_directories(folder);
  }
  command.variables["TMPDIR"] = command.writable[0];
  return command;
}

bool Host::is_per_call() const {
  return launch_.program.form == Program::Form::Command || launch_.program.form == Program::Form::CommandLine;
}

std::unique_ptr<Session> Host::open(const Opening& how) const {
  const bool confined = how.inputs == Inputs::Invented && !launch_.allow_side_effects;
  Command command = confined ? sandboxed() : shim_.serve;
  if (how.coverage && has_shim())
    command.variables["UNDERSTUDY_SETUP"] = scratch_.path() / (how.probed ? "probed.json" : "cover.json");
  if (!confined) return start(command, how.timeout.value_or(launch_.timeout));
  if (const std::optional<std::string> fault = is_per_call() ? sandbox_fault() : std::nullopt)
    throw SandboxError(fmt::format(
        "invented inputs run only in the sandbox, and {}; give --allow-side-effects to do without", *fault));
  try {
    return start(command, how.timeout.value_or(launch_.timeout));
  } catch (const Error& error) {
    throw SandboxError(
        fmt::format("invented inputs run only in the sandbox, where {}. {}", error.what(), kSandboxAdvice));
  }
}

std::unique_ptr<Session> Host::start(const Command& command, Seconds timeout) const {
  const Program& program = launch_.program;
  const std::string name = fmt::format("{} ({})", launch_.role, program.description());

  if (find_executable(command.words[0], command.folder).empty()) {
    fail("{}: {} did not start: there is no executable \"{}\"", program.place, name, command.words[0]);
  }
  std::unique_ptr<Session> session;
  if (program.form == Program::Form::Command) {
    session = per_call_session(command_answer(command, timeout));
  } else if (program.form == Program::Form::CommandLine) {
    session = per_call_session(command_line_answer(command, timeout, scratch_.path() / "writable"));
    for (const Subject& subject : launch_.subjects) session->greeting.subjects[subject.name] = {{{"run", {}}}};
  } else {
    session = server_session({command, timeout, name, has_shim(), launch_.start_up});
  }
  if (session->greeting.language.empty()) session->greeting.language = language_name(program.language);
  return session;
}

Sessions Host::open(size_t jobs, uint64_t units, const Opening& how) const {
  if (jobs == 0) jobs = is_per_call() || units >= kUnitsWorthSharing ? core_count() : 1;
  Sessions sessions(std::clamp<uint64_t>(units, 1, jobs));
  in_parallel(sessions.size(), [&](size_t i) { sessions[i] = open(how); });
  return sessions;
}

void Host::set_probed(const std::map<fs::path, std::string>& copies) const {
  Record probed;
  for (const auto& [file, text] : copies) {
    probed.push_back({file.string(), (scratch_.path() / "probed" / std::to_string(probed.size())).string()});
    write_file(probed.back().value.string(), text);
  }
  Value settings = parse_json(read_file(scratch_.path() / "cover.json"));
  set(settings.record(), "probed", std::move(probed));
  write_file(scratch_.path() / "probed.json", to_json(settings));
}

Environment Host::recording_environment(const fs::path& output) const {
  if (shim_.recording.empty()) {
    fail("{}: calls to this kind of program cannot be recorded inside a driver; list them in a file, and give --inputs",
         launch_.program.place);
  }
  write_file(scratch_.path() / "record.json", to_json(setup(output.string())));
  Environment variables = shim_.recording;
  variables["UNDERSTUDY_SETUP"] = scratch_.path() / "record.json";
  return variables;
}

Environment current_environment() {
  Environment variables;
  for (const char* name : kLocaleVariables) {
    if (const char* value = std::getenv(name); value && *value) variables[name] = value;
  }
  std::error_code no_link;
  const std::string zone = fs::read_symlink("/etc/localtime", no_link);
  if (const size_t at = zone.rfind("zoneinfo/"); at != std::string::npos) variables.emplace("TZ", zone.substr(at + 9));
  variables.emplace("LANG", "C");
  return variables;
}

}  // namespace understudy
