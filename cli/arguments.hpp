// A tool's subcommands and their options, over CLI11. It also turns every failure into a message and status 2.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace understudy {

struct Option {
  std::string name;   // "--inputs", or a positional's name
  std::string value;  // "FILE"; empty for a flag
  std::string help;
  std::variant<bool*, std::string*, std::filesystem::path*, std::vector<std::string>*, double*, uint64_t*,
               std::optional<uint64_t>*, std::optional<double>*>
      into;
  bool required = false;
  // For a number.
  double least = 0, most = 1e18;
  std::vector<std::string> choices;
  std::function<void()> when_given;  // may be empty
};

struct Subcommand {
  std::string name, example;
  std::vector<Option> options;
  std::vector<std::string>* after_dashes = nullptr;  // the words after --
  // Returns the exit status.
  std::function<int()> run;

  void add(const std::vector<Option>& more) { options.insert(options.end(), more.begin(), more.end()); }
};

// The first subcommand is the one that runs if none is named.
int run_tool(int argc, char** argv, const std::vector<Subcommand>& subcommands);

// Writes a result to stdout. Throws an Error if it cannot.
void print(std::string_view text);

}  // namespace understudy
