#include "bundles/program.hpp"

#include <array>

#include "bundles/files.hpp"
#include "bundles/text.hpp"
#include "bundles/yaml.hpp"

namespace understudy {

void Program::require_instead(const std::vector<std::string>& files) {
  if (files.empty()) return;
  form = Form::Require;
  place = "--require";
  words.clear();
  for (const std::string& file : files) words.push_back(fs::exists(file) ? fs::absolute(file).string() : file);
}

std::string Program::description() const {
  std::vector<std::string> names;
  for (const std::string& word : words)
    names.push_back(word.starts_with('/')   ? shown(word)
                    : form == Form::Require ? fs::path(word).lexically_normal().string()
                                            : word);
  return joined(names, form == Form::Require ? ", " : " ");
}

Program read_program(const YamlNode& node, const fs::path& root) {
  node.allow_only({"require", "server", "command", "program", "language", "runtime"});
  Program program{.language = node.text_or("language"), .runtime = node["runtime"].texts(), .root = root};
  constexpr std::array kKeys = {"require", "server", "command", "program"};
  for (size_t form = 0; form < kKeys.size(); ++form) {
    const YamlNode* words = node.find(kKeys.at(form));
    if (!words) continue;
    if (!program.words.empty()) words->reject("give only one of require, server, command and program");
    program.form = static_cast<Program::Form>(form);
    program.words = words->texts();
    program.place = words->place();
    if (program.words.empty()) words->reject(fmt::format("\"{}\" is empty", words->key()));
  }
  if (program.form != Program::Form::Require && node.find("runtime")) {
    node["runtime"].reject("\"runtime\" goes with \"require\"; here, put the interpreter first in the command");
  }
  return program;
}

}  // namespace understudy
