#include "search/program_text.hpp"

#include <algorithm>
#include <cmath>

#include "bundles/error.hpp"
#include "bundles/hash.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "search/guide/features.hpp"
#include "search/invent/shape.hpp"
#include "search/survey.hpp"
#include "sources/grammar.hpp"
#include "sources/raising.hpp"
#include "sources/syntax.hpp"

namespace understudy {
namespace {

constexpr size_t kMostFiles = 200;
constexpr uintmax_t kLargestFile = 8 << 20;

// What runtimes raise by themselves, when code goes wrong.
bool is_slip(std::string_view type) {
  return is_among(type, {"TypeError",
                         "IndexError",
                         "KeyError",
                         "AttributeError",
                         "NameError",
                         "UnboundLocalError",
                         "ZeroDivisionError",
                         "OverflowError",
                         "RecursionError",
                         "MemoryError",
                         "UnicodeEncodeError",
                         "UnicodeDecodeError",
                         "NoMethodError",
                         "SystemStackError",
                         "ReferenceError",
                         "NullPointerException",
                         "ArrayIndexOutOfBoundsException",
                         "StringIndexOutOfBoundsException",
                         "ArithmeticException",
                         "ClassCastException",
                         "StackOverflowError",
                         "ProtocolError"});
}

bool has_backtrace(std::string_view errors) {
  const auto holds = [&](std::string_view sign) { return errors.find(sign) != errors.npos; };
  return holds("Traceback (most recent call last)") || holds("\n    at ") || holds("\n\tat ") || holds(":in `") ||
         holds("libcob: ") || holds("panic") || holds("Backtrace");
}

// JavaScript does not raise where other languages do, but goes on with these.
std::string_view slip_in(const Value& result) {
  std::string_view found;
  for_each_value(result, [&](const Value& part) {
    if (part.is(Kind::Float) && std::isnan(part.real())) found = "NaN";
    for (const std::string_view sign : {"NaN", "undefined", "[object Object]"}) {
      const size_t at = part.is(Kind::String) ? part.string().find(sign) : std::string::npos;
      if (at != std::string::npos && (at == 0 || !is_letter(part.string()[at - 1]))) found = sign;
    }
  });
  return found;
}

}  // namespace

std::vector<fs::path> files_of(const Host& host, Session& session) {
  const Program& program = host.launch().program;
  std::vector<std::string> names = session.greeting.files;
  if (host.measures_coverage()) std::ranges::move(files_loaded_by(session), std::back_inserter(names));
  names.insert(names.end(), program.words.begin(), program.words.end());
  std::vector<fs::path> files;
  for (const std::string& name : names) {
    std::error_code unreadable;
    const fs::path path = fs::canonical(program.root / name, unreadable);
    if (unreadable || !fs::is_regular_file(path) || fs::file_size(path) > kLargestFile) continue;
    if (files.size() < kMostFiles && std::ranges::count(files, path) == 0) files.push_back(path);
  }
  return files;
}

std::string source_hash(const Host& host) {
  uint64_t hash = 0;
  for (const fs::path& file : files_of(host, *host.open({Inputs::Real, true})))
    hash += grammar_of(file) ? hash_of(read_file(file)) : 0;
  return to_hex(hash);
}

std::string stored_name(const fs::path& file, const fs::path& root) {
  const fs::path relative = file.lexically_relative(root);
  return relative.empty() || *relative.begin() == ".." ? file.filename() : relative;
}

Accidents::Accidents(const std::vector<fs::path>& files, const Program& program)
    : files_(files), root_(program.root), command_line_(program.form == Program::Form::CommandLine) {}

std::optional<Accidents::Failure> Accidents::failure_of(const Step& step, const Record& extras) const {
  const auto text_of = [](const Value& value) { return value.is(Kind::String) ? value.string() : ""; };
  if (const Value* error = find(step.seen, "error")) {
    Failure failure{text_of((*error)["type"]), text_of((*error)["message"])};
    const Value* place = find(extras, "raised_at");
    if (place && place->is(Kind::List) && place->list().size() == 2 && place->list()[1].is(Kind::Int)) {
      failure.file = root_ / text_of(place->list()[0]);
      failure.line = place->list()[1].integer();
      failure.place = fmt::format("{}:{}", stored_name(failure.file, root_), failure.line);
    }
    return failure;
  }
  const Value* result = find(step.seen, "return");
  if (!command_line_ || !result || (*result)["exit"] == 0) return std::nullopt;
  return Failure{"exit status " + to_json((*result)["exit"]), text_of((*result)["stderr"])};
}

bool Accidents::mentions(const std::string& text) {
  const auto [known, is_new] = mentioned_.try_emplace(text);
  if (!is_new) return known->second;
  if (!text_) {
    text_.emplace();
    for (const fs::path& file : files_) *text_ += read_file(file);
  }
  return known->second = text_->find(text) != std::string::npos;
}

bool Accidents::is_raised_there(const Failure& failure) {
  const auto [known, is_new] = raised_.try_emplace(failure.type + failure.place);
  if (!is_new || !fs::is_regular_file(failure.file)) return known->second;
  const std::vector<int> raising = raising_lines(failure.file);
  const std::vector<std::string> lines = split(read_file(failure.file), '\n');
  if (!std::ranges::binary_search(raising, failure.line)) return false;
  // Such a line can also slip while it builds its message or tests its condition.
  known->second = !is_slip(failure.type);
  for (int64_t line = std::max<int64_t>(failure.line - 2, 1); line <= failure.line + 2; ++line) {
    if (std::ranges::binary_search(raising, line) && lines.at(line - 1).find(failure.type) != std::string::npos)
      known->second = true;
  }
  return known->second;
}

bool Accidents::is_beyond_doubles(const Step& step) const {
  bool found = false;
  for (size_t i = 0; i < step.seen.size() && !saw_large_integer_; ++i) {
    for_each_value(step.seen[i].value, [&](const Value& part) {
      found = found || part.is(Tag::Int) || (part.is(Kind::Int) && !number_in(part));
    });
  }
  return found;
}

void Accidents::expect(const Step& step, const Record& extras) {
  saw_large_integer_ = saw_large_integer_ || is_beyond_doubles(step);
  if (const std::optional<Failure> failure = failure_of(step, extras)) {
    expected_.insert(failure->type + failure->place + (command_line_ ? message_head(failure->message) : ""));
  } else if (const Value* result = find(step.seen, "return")) {
    expected_.emplace(slip_in(*result));
  }
}

std::optional<std::string> Accidents::in(const Step& step, const Record& extras) {
  const std::optional<Failure> failure = failure_of(step, extras);
  if (!failure) {
    const Value* result = find(step.seen, "return");
    const std::string slip(result ? slip_in(*result) : "");
    const auto says = [&](std::string_view quote) { return mentions(fmt::format("{}{}", quote, slip)); };
    if (slip.empty() || expected_.contains(slip) || !slip_in(step.call.args).empty() || says("return ") || says("\"") ||
        says("'") || (slip == "NaN" && (mentions("nan") || mentions("NAN"))))
      return std::nullopt;
    return "gave " + slip;
  }
  const auto& [type, message, place, file, line] = *failure;
  const std::string head = message_head(message);
  const std::string words = head.substr(0, head.rfind(' '));
  bool meant = expected_.contains(type + place + (command_line_ ? head : ""));
  if (command_line_) {
    meant = !has_backtrace(message) && (meant || message.empty() || (words.size() > 3 && mentions(words)));
  } else if (!meant) {
    // An answer that is an error was seen, wherever it surfaces now.
    const auto passed_on = [&](const Value& answer) { return answer["error"]["type"] == failure->type; };
    meant = std::ranges::any_of(step.call.answers, passed_on) ||
            (place.empty() ? words.size() > 3 && mentions(words) && mentions(type) : is_raised_there(*failure));
  }
  if (meant) return std::nullopt;
  return command_line_ ? "ended with " + type : fmt::format("raised {}{}{}", type, place.empty() ? "" : " at ", place);
}

}  // namespace understudy
