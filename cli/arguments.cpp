#include "cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <cmath>
#include <cstring>

#include "bundles/cleanup.hpp"
#include "bundles/error.hpp"
#include "cli/commands.hpp"
#include "reports/terminal.hpp"

namespace understudy {
namespace {

double read_number(const Option& option, const std::string& text, bool whole) {
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0' || !(number >= option.least && number <= option.most) ||
      (whole && number != std::floor(number))) {
    fail("{} takes a {}number from {:g}{}, not \"{}\"", option.name, whole ? "whole " : "", option.least,
         option.most < 1e18 ? fmt::format(" to {:g}", option.most) : " up", text);
  }
  return number;
}

void store(const Option& option, const std::string& text) {
  if (text.empty()) fail("{} is empty", option.name);
  if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0) {
    fail("{} cannot be \"{}\"{}", option.name, text, suggestion(text, option.choices));
  }
  const auto assign = [&]<typename T>(T* into) {
    if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      into->push_back(text);
    } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, std::optional<double>>) {
      *into = read_number(option, text, false);
    } else if constexpr (std::is_same_v<T, uint64_t> || std::is_same_v<T, std::optional<uint64_t>>) {
      *into = static_cast<uint64_t>(read_number(option, text, true));
    } else if constexpr (!std::is_same_v<T, bool>) {
      *into = text;
    }
  };
  std::visit(assign, option.into);
}

void declare(CLI::App& app, const Option& option) {
  if (const auto* flag = std::get_if<bool*>(&option.into)) {
    app.add_flag_callback(
        option.name, [flag] { **flag = true; }, option.help);
    return;
  }
  const auto store_all = [&option](const CLI::results_t& texts) {
    for (const std::string& text : texts) store(option, text);
    return true;
  };
  CLI::Option* added =
      app.add_option(option.name, store_all, option.help)->type_name(option.value)->required(option.required);
  if (!std::holds_alternative<std::vector<std::string>*>(option.into)) return;
  added->take_all();
  if (!option.name.starts_with('-')) added->expected(1, -1)->allow_extra_args();
}

int run_subcommand(const Subcommand& subcommand, std::vector<std::string> words) {
  const auto* entry = std::ranges::find(kCommands, subcommand.name, &CommandEntry::name);
  CLI::App app(fmt::format("understudy {}: {}.", entry->name, entry->summary), "understudy " + subcommand.name);
  app.footer("Example:\n  " + subcommand.example)->allow_extras();
  app.get_formatter()->column_width(32);
  std::vector<std::string> names;
  for (const Option& option : subcommand.options) {
    declare(app, option);
    if (option.name.starts_with('-')) names.push_back(option.name);
  }
  if (const auto dashes = std::ranges::find(words, "--"); subcommand.after_dashes && dashes != words.end()) {
    subcommand.after_dashes->assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  std::ranges::reverse(words);
  try {
    app.parse(words);
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return 0;
  } catch (const CLI::ParseError& error) {
    if (app.remaining().empty()) fail("{}; see `understudy {} --help`", error.what(), subcommand.name);
  }
  for (const std::string& extra : app.remaining()) {
    const std::string name = extra.substr(0, extra.find('='));
    if (name.starts_with('-')) fail("`{}` has no option {}{}", subcommand.name, name, suggestion(name, names));
    fail("`{}` does not expect \"{}\"{}", subcommand.name, extra,
         subcommand.after_dashes ? "; put -- before a command" : "");
  }
  for (const Option& option : subcommand.options) {
    if (option.when_given && app.count(option.name) > 0) option.when_given();
  }
  return subcommand.run();
}

}  // namespace

int run_tool(int argc, char** argv, const std::vector<Subcommand>& subcommands) try {
  clean_up_on_interrupt();
  std::vector<std::string> words(argv + 1, argv + argc);
  const auto named = std::ranges::find(subcommands, words.empty() ? "" : words[0], &Subcommand::name);
  if (named != subcommands.end()) words.erase(words.begin());
  return run_subcommand(named == subcommands.end() ? subcommands[0] : *named, std::move(words));
} catch (const Error& error) {
  say(error.what());
  return 2;
} catch (const std::exception& error) {
  say(fmt::format("understudy: {}", error.what()));
  return 2;
}

void print(std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0;
  if (!written && errno != EPIPE) fail("cannot write to stdout: {}", std::strerror(errno));
}

}  // namespace understudy
