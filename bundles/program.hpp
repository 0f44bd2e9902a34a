// How a legacy or a replacement is run, as `legacy:` and `replacement:` describe it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace understudy {

class YamlNode;

struct Program {
  enum class Form { Require, Server, Command, CommandLine };

  Form form = Form::Require;
  std::vector<std::string> words;    // files and modules, or a command; empty if no program was given
  std::string language;              // may be empty
  std::vector<std::string> runtime;  // may be empty
  std::filesystem::path root;        // what relative paths start from, and where it runs
  std::string place;                 // where it was described, for messages

  // Makes it these files, given relative to the working directory, if there are any.
  void require_instead(const std::vector<std::string>& files);
  std::string description() const;
};

Program read_program(const YamlNode& node, const std::filesystem::path& root);

}  // namespace understudy
