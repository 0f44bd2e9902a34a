#include "adapters/language.hpp"

#include <algorithm>

#include "adapters/c/prepare.hpp"
#include "adapters/embedded.hpp"
#include "adapters/java.hpp"
#include "bundles/error.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

bool has(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

// `first`, before whatever the variable already holds.
std::string prefixed(const char* variable, const std::string& first, char separator) {
  const char* old = std::getenv(variable);
  return old && *old ? first + separator + old : first;
}

Command serving(std::vector<std::string> runtime, const fs::path& script) {
  runtime.push_back(script);
  return {.words = std::move(runtime)};
}

Shim python(const Preparation& given) {
  const fs::path shim = given.unpack("python");
  const std::string usual = given.program.language == "python2" ? "python2" : "python3";
  Shim prepared{serving(given.runtime_or(usual), shim / "serve.py"),
                {{"PYTHONPATH", prefixed("PYTHONPATH", shim / "startup", ':')}}};
  // Python would trust that bytecode after an edit that keeps a file's size and second.
  prepared.serve.variables["PYTHONDONTWRITEBYTECODE"] = "1";
  return prepared;
}

Shim ruby(const Preparation& given) {
  const fs::path shim = given.unpack("ruby");
  return {serving(given.runtime_or("ruby"), shim / "serve.rb"),
          {{"RUBYOPT", prefixed("RUBYOPT", "-r" + (shim / "record.rb").string(), ' ')}}};
}

Shim javascript(const Preparation& given) {
  const fs::path shim = given.unpack("node");
  // Node 10 reads no quotes here, so they are used only where they must be.
  std::string hook = shim / "record.js";
  if (hook.find(' ') != std::string::npos) hook = '"' + hook + '"';
  Shim prepared{serving(given.runtime_or("node"), shim / "serve.js"),
                {{"NODE_OPTIONS", prefixed("NODE_OPTIONS", "--require " + hook, ' ')}}};
  prepared.serve.streams = Command::Streams::Private;
  const auto is_typescript = [](const fs::path& file) { return has({".ts", ".mts", ".cts"}, file.extension()); };
  if (std::ranges::any_of(given.required, is_typescript)) {
    const std::string compiler = given.unpack("typescript") / "typescript.js";
    prepared.serve.variables["UNDERSTUDY_TYPESCRIPT"] = prepared.recording["UNDERSTUDY_TYPESCRIPT"] = compiler;
  }
  return prepared;
}

const std::vector<Language>& languages() {
  static const std::vector<Language> all = {
      {{"python", "python2", "python3"}, {".py"}, "python", python},
      {{"ruby"}, {".rb"}, "ruby", ruby},
      {{"javascript", "typescript", "node"}, {".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"}, "node", javascript},
      {{"java"}, {".java", ".class", ".jar"}, "", prepare_java},
      {{"c"}, {".c", ".h"}, "", c::prepare},
  };
  return all;
}

}  // namespace

fs::path Preparation::unpack(std::string_view folder) const {
  for (const auto& [name, bytes] : embedded_files()) {
    if (name.starts_with(folder) && name[folder.size()] == '/') write_file(scratch / "shims" / name, bytes);
  }
  return scratch / "shims" / folder;
}

std::vector<std::string> Preparation::runtime_or(std::string usual) const {
  return program.runtime.empty() ? std::vector{std::move(usual)} : program.runtime;
}

const Language& language_of(const Program& program) {
  std::vector<std::string> known;
  const Language* found = nullptr;
  for (const Language& language : languages()) {
    if (has(language.names, program.language)) return language;
    known.insert(known.end(), language.names.begin(), language.names.end());
    const auto is_its = [&](const fs::path& file) { return has(language.extensions, file.extension()); };
    if (!program.language.empty() || std::ranges::none_of(program.words, is_its)) continue;
    if (found)
      fail("{}: these files are in two languages, {} and {}", program.place, found->names[0], language.names[0]);
    found = &language;
  }
  if (!program.language.empty()) {
    fail("{}: there is no shim for \"{}\"{}. Any language can be a `server:`", program.place, program.language,
         suggestion(program.language, known));
  }
  if (!found) {
    fail("{}: cannot tell the language of {}; name a file, or in the YAML add `language:` ({}) or make it a `server:`",
         program.place, program.description(), joined(known, ", "));
  }
  return *found;
}

std::vector<std::string> runtime_of_driver(const Language& language, const std::vector<std::string>& driver) {
  if (driver.empty() || language.interpreter.empty()) return {};
  const bool launched = driver.size() > 2 && (driver[1] == "exec" || driver[1] == "run") &&
                        has({"bundle", "poetry", "pipenv", "uv"}, fs::path(driver[0]).filename());
  if (launched) return {driver[0], driver[1], language.interpreter};
  const std::string name = fs::path(driver[0]).filename();
  const bool versioned = name.find_first_not_of("0123456789.", language.interpreter.size()) == std::string::npos;
  return name.starts_with(language.interpreter) && versioned ? std::vector{driver[0]} : std::vector<std::string>();
}

}  // namespace understudy
