#include "record/invocations/recognizer.hpp"

#include <algorithm>

#include "adapters/process.hpp"
#include "bundles/text.hpp"
#include "record/runtimes.hpp"

namespace understudy {
namespace {

bool among(std::initializer_list<std::string_view> names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

bool is_file(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

bool looks_like_code(const fs::path& file) {
  const auto holds_packages = [](const fs::path& part) {
    return among({"__pycache__", "site-packages", "node_modules", "gems"}, part);
  };
  return among({".py", ".pyc", ".rb", ".js", ".cjs", ".mjs", ".node", ".class", ".jar", ".so", ".pl", ".pm", ".php",
                ".sh", ".lua"},
               file.extension()) ||
         among({"package.json", "pyvenv.cfg", "Gemfile", "Gemfile.lock"}, file.filename()) ||
         std::ranges::any_of(file, holds_packages);
}

}  // namespace

Recognizer::Recognizer(const Program& program) : program_(program), root_(fs::weakly_canonical(program.root)) {
  for (const std::string& word : program.words) {
    std::error_code missing;
    const fs::path path = named_.empty() ? find_executable(word, root_) : root_ / word;
    named_.push_back(word.empty() ? fs::path() : fs::canonical(path, missing));
  }
  const auto script = std::find_if(named_.begin() + 1, named_.end(), is_file);
  if (is_interpreter(program.words[0]) && script != named_.end()) {
    main_ = script - named_.begin();
    interpreter_ = unversioned(program.words[0]);
  } else if (!is_interpreter(program.words[0])) {
    interpreter_ = unversioned(interpreter_of_script(named_[0]));
  }
}

// The kernel puts the interpreter of a `#!` line first, so a script looks the same whether or not the driver named one.
std::optional<size_t> Recognizer::place_of_script(const std::vector<std::string>& words, const fs::path& folder) const {
  if (!is_interpreter(words[0]) && unversioned(words[0]) != interpreter_) return std::nullopt;
  for (size_t i = 1; i < words.size(); ++i) {
    if (is_same_file(folder / words[i], named_[main_])) return i;
    const bool runs_other_code = is_file(folder / words[i]) || among({"-m", "-c", "--check"}, words[i]);
    if (runs_other_code) break;
  }
  return std::nullopt;
}

bool Recognizer::is_same_executable(const std::string& word, const fs::path& executable) const {
  const std::string& own = program_.words[0];
  if (is_interpreter(own)) return unversioned(word) == unversioned(own);
  // One executable may be several programs, as BusyBox is, which go by the names of its links.
  const fs::path name = fs::path(own).filename();
  const fs::path called = fs::path(word).filename();
  return is_same_file(executable, named_[0]) &&
         (name == named_[0].filename() || called == name || called == named_[0].filename());
}

std::optional<std::vector<std::string>> Recognizer::arguments(const std::vector<std::string>& words,
                                                              const fs::path& executable,
                                                              const fs::path& folder) const {
  if (words.empty() || (interpreter_.empty() && !is_same_executable(words[0], executable))) return std::nullopt;
  const std::optional<size_t> start = interpreter_.empty() ? 0 : place_of_script(words, folder);
  if (!start) return std::nullopt;
  size_t at = *start + 1;
  for (size_t i = main_ + 1; i < named_.size(); ++i, ++at) {
    if (at == words.size() || (words[at] != program_.words[i] && !is_same_file(folder / words[at], named_[i]))) {
      return std::nullopt;
    }
  }
  return std::vector(words.begin() + at, words.end());
}

// Runtimes load code by absolute paths, which still lead to it from a fresh folder.
bool Recognizer::owns(const fs::path& file, bool spelt_absolute) const {
  const auto holds_it = [&](const fs::path& named) {
    return is_same_file(file, named) || (lies_within(file, named) && looks_like_code(file));
  };
  const bool at_home = lies_within(file, root_) || lies_within(file, named_[main_].parent_path());
  return std::ranges::any_of(named_, holds_it) || (spelt_absolute && at_home && looks_like_code(file));
}

}  // namespace understudy
