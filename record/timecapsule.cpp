#include "record/timecapsule.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "adapters/legacy.hpp"
#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "record/init.hpp"
#include "record/runtimes.hpp"
#include "record/templates.hpp"

namespace understudy {
namespace {

using Words = std::vector<std::string>;

// What a runtime said of itself.
struct Found {
  std::string version;
  Words packages;  // each with its version, as its installer spells that
  fs::path root;

  bool has(const char* file) const { return fs::is_regular_file(root / file); }
};

// With a word a line. Nothing if there are no words.
std::string run_with(const std::string& before, const Words& words, const std::string& after = "") {
  std::string out = "RUN " + before;
  for (const std::string& word : words) out += " \\\n      " + for_shell(for_comment(word));
  return words.empty() ? "" : out + after + "\n";
}

// The system's interpreter has packages that no index offers, so the rest only constrain what the used ones bring.
std::string install_python(const Found& found) {
  Words pins, used;
  for (const std::string& line : found.packages)
    (line.starts_with('+') ? used : pins).push_back(line.substr(line.starts_with('+') ? 1 : 0));
  if (found.has("requirements.txt")) used.insert(used.begin(), "--requirement=requirements.txt");
  if (used.empty()) return "# The project's files import no installed package.\n";
  return run_with("printf '%s\\n'", pins, " > /pins.txt") +
         run_with(pins.empty() ? "pip install --no-cache-dir" : "pip install --no-cache-dir -c /pins.txt", used);
}

std::string install_ruby(const Found& found) {
  if (found.has("Gemfile.lock")) return "# Gemfile.lock pins the gems.\nRUN BUNDLE_FROZEN=true bundle install\n";
  return run_with("gem install --no-document --ignore-dependencies", found.packages);
}

std::string install_node(const Found& found) {
  if (found.has("package-lock.json")) return "# package-lock.json pins the packages.\nRUN npm ci\n";
  if (found.has("yarn.lock")) return "# yarn.lock pins the packages.\nRUN yarn install --frozen-lockfile\n";
  if (found.packages.empty() && found.has("package.json"))
    return "# There is no lock file and nothing is installed, so only package.json pins the packages.\nRUN npm "
           "install\n";
  return run_with("npm install --no-save", found.packages);
}

std::string install_java(const Found&) { return "# Jars outside this folder are not pinned; copy them into it.\n"; }

std::string install_system(const Found& found) {
  if (found.packages.empty()) return "# No package was found to pin; install what the legacy needs here.\n";
  return run_with("apt-get update && apt-get install -y --no-install-recommends", found.packages);
}

struct Runtime {
  std::string_view name, usual, image;
  Words signs;                   // extensions, and the names of manifests
  std::string_view flag, probe;  // it prints its version, and then its packages, one a line
  std::string (*install)(const Found&);
};

const std::array<Runtime, 4> kRuntimes{{
    {"python",
     "python3",
     "python:",
     {".py", "requirements.txt", "pyproject.toml"},
     "-c",
     template_named("timecapsule/packages.py"),
     install_python},
    {"ruby",
     "ruby",
     "ruby:",
     {".rb", "Gemfile"},
     "-e",
     R"(puts RUBY_VERSION, Gem::Specification.reject(&:default_gem?).map { |gem| "#{gem.name}:#{gem.version}" })",
     install_ruby},
    {"node",
     "node",
     "node:",
     {".js", ".cjs", ".mjs", ".ts", "package.json"},
     "-e",
     R"(console.log(process.versions.node);
const fs = require('fs'), inside = (path) => fs.existsSync(path) ? fs.readdirSync(path).map((name) => `${path}/${name}`) : [];
for (const folder of [].concat(...inside('node_modules').map((path) => path.includes('/@') ? inside(path) : path))) {
  if (!fs.existsSync(`${folder}/package.json`)) continue;
  const { name, version } = require(`./${folder}/package.json`);
  console.log(`${name}@${version}`);
})",
     install_node},
    {"java", "java", "eclipse-temurin:", {".java", ".jar", ".class", "pom.xml"}, "-fullversion", "", install_java},
}};

// The distribution, and the packages that hold the executable $0 and its libraries.
constexpr std::string_view kSystemProbe = R"sh(. /etc/os-release; echo "$ID:${VERSION_ID:-latest}"
for file in "$0" $(ldd "$0" 2>/dev/null | grep -o '/[^ ]*'); do
  [ -f "$file" ] && dpkg-query -S "$file" "$(realpath "$file")" 2>/dev/null
done | grep -v '^diversion' | cut -d: -f1 | sort -u | xargs -r dpkg-query -W -f '${Package}=${Version}\n')sh";

// `openjdk full version "17.0.15+6-Debian"` is 17.0.15_6, and "1.8.0_392-b08" is 8u392-b08.
std::string java_tag(const std::string& said) {
  const std::string version = said.substr(said.rfind('"', said.rfind('"') - 1) + 1);
  if (version.starts_with("1.8.0_")) {
    const std::string update = version.substr(6, version.find_first_not_of("0123456789", 6) - 6);
    return "8u" + update + version.substr(std::min(version.rfind("-b"), version.size()), 4) + "-jdk";
  }
  return replaced(version.substr(0, version.find_first_not_of("0123456789.+")), "+", "_") + "-jdk";
}

Found ask(const Words& command, const std::string& name, const fs::path& root) {
  if (find_executable(command[0], root).empty())
    fail("cannot pin the legacy's runtime: there is no \"{}\" here", command[0]);
  const Finished asked = run_to_end({command, root}, "", Seconds(60));
  const std::string said = name == "java" ? java_tag(asked.errors) : std::string(trimmed(asked.output));
  if (!asked.succeeded() || said.empty())
    fail("cannot pin the legacy's runtime: asked for its version, {} {}\n{}", name, asked.description, asked.errors);
  const Words lines = split(said, '\n');
  const std::set<std::string> packages(lines.begin() + 1, lines.end());
  return {for_comment(lines[0]), {packages.begin(), packages.end()}, root};
}

const Runtime* runtime_for(const Words& files) {
  for (const Runtime& runtime : kRuntimes) {
    for (const fs::path file : files) {
      const auto is_sign = [&](const std::string& sign) { return file.extension() == sign || file.filename() == sign; };
      if (std::ranges::any_of(runtime.signs, is_sign)) return &runtime;
    }
  }
  return nullptr;
}

const Runtime* runtime_named(const std::string& command) {
  const auto* found = std::ranges::find(kRuntimes, unversioned(command), &Runtime::name);
  return found == kRuntimes.end() ? nullptr : found;
}

// The words that start the legacy's interpreter, or else its executable. Empty if nothing shows what it is.
Words interpreter_of(const Boundary& boundary) {
  const Program& legacy = boundary.legacy;
  if (legacy.words.empty()) {
    Words files;
    for (const fs::directory_entry& entry : fs::directory_iterator(legacy.root)) files.push_back(entry.path());
    const Runtime* runtime = runtime_for(files);
    return runtime ? Words{std::string(runtime->usual)} : Words();
  }
  if (legacy.form != Program::Form::Require) {
    const std::string executable = find_executable(legacy.words[0], legacy.root);
    if (executable.empty()) fail("{}: there is no executable \"{}\"", legacy.place, legacy.words[0]);
    const std::string script = runtime_named(executable) ? "" : interpreter_of_script(executable);
    return {script.empty() ? executable : script};
  }
  if (Words given = legacy_launch(boundary, {}).program.runtime; !given.empty()) return given;
  if (legacy.language == "python2") return {legacy.language};
  const std::string name = language_of(legacy).interpreter;
  const Runtime* runtime = name.empty() ? runtime_for(legacy.words) : runtime_named(name);
  return {runtime ? std::string(runtime->usual) : "cc"};
}

}  // namespace

std::string timecapsule(const Project& project, const std::vector<std::string>& required) {
  Boundary boundary = is_unwritten(project.boundary, "boundary.yml") ? Boundary() : load_boundary(project);
  const fs::path root = boundary.legacy.root = project.root_of(project.boundary);
  boundary.legacy.require_instead(required);
  Words command = interpreter_of(boundary);
  const auto named = std::ranges::find_if(command, runtime_named);
  const Runtime* runtime = named == command.end() ? nullptr : runtime_named(*named);
  std::string name = "the system";
  if (runtime) {
    name = runtime->name;
    command.emplace_back(runtime->flag);
    if (!runtime->probe.empty()) command.emplace_back(runtime->probe);
    if (name == "python") command.push_back(joined(boundary.legacy.words, " ") + " " + joined(boundary.driver, " "));
  } else {
    command = {"sh", "-c", std::string(kSystemProbe),
               command.empty() ? "" : find_executable(command[0], root).string()};
  }
  Found found = ask(command, name, root);
  // C source is compiled in the image, which takes `cc` and the headers too.
  if (!runtime && boundary.legacy.form == Program::Form::Require && !found.packages.empty())
    found.packages.insert(found.packages.end(), {"gcc", "libc6-dev"});

  std::string out = fmt::format(
      "# The legacy, with the runtime and the dependencies that it had when `understudy init --timecapsule` ran.\n"
      "# Delete those that it does not need. Build it while they can be had, and keep the image:\n"
      "#   docker build -f .understudy/Dockerfile -t legacy . && docker save -o legacy.tar legacy\n"
      "FROM {}{}\n",
      runtime ? runtime->image : "", found.version);
  for (const auto& [variable, value] : current_environment())
    out += fmt::format("ENV {}={}\n", variable, for_shell(for_comment(value)));
  out += "WORKDIR /legacy\nCOPY . .\n" + (runtime ? runtime->install : install_system)(found);
  if (boundary.driver.empty()) return out;
  // The image has the interpreter on its path, wherever it is here.
  if (runtime && runtime_named(boundary.driver[0]) == runtime) boundary.driver[0] = runtime->name;
  return out + "CMD " + to_json(Value::from_strings(boundary.driver)) + "\n";
}

}  // namespace understudy
