#include "sources/c/preprocess.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "adapters/process.hpp"
#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/c/unit.hpp"
#include "sources/directives.hpp"
#include "sources/grammar.hpp"

namespace understudy::c_source {
namespace {

constexpr Seconds kLongestRun{60};

// With `after`, that text is preprocessed as if it followed the file.
std::string output_for(const fs::path& file, const char* option = "-w", const std::string& after = "") {
  // glibc would turn <ctype.h>'s functions into reads of its tables.
  std::vector<std::string> words = {"cc", "-E", "-w", option, "-D__NO_CTYPE", "-xc", file};
  if (!after.empty()) words.insert(words.end() - 1, {"-", "-include"});
  const Finished done = run_to_end({words, file.parent_path()}, after, kLongestRun);
  if (done.succeeded()) return done.output;
  fail("{} did not compile (cc {}):\n{}", shown(file), done.description, abridged(trimmed(done.errors), 4000));
}

// Follows the markers `# LINE "FILE" FLAGS`, in which 1 enters a file, 2 returns to one, and 3 says it is the system's.
class Assembly {
 public:
  void add(std::string_view line) {
    if (line.starts_with("# ")) return follow(line);
    if (is_kept_.back() && !trimmed(line).empty() && !line.starts_with("#pragma GCC diagnostic")) {
      for (; written_ < line_; ++written_) expanded.text += '\n';
      expanded.text += line.starts_with('#') ? kPragma : line;
      expanded.text += ' ';
    }
    line_ += is_kept_.size() == 1;
  }

  ir::Expanded expanded;

 private:
  void follow(std::string_view marker) {
    std::istringstream words{std::string(marker.substr(2))};
    int number = 0, move = 0, origin = 0;
    std::string name;
    words >> number >> std::quoted(name) >> move >> origin;
    if (move == 1) {
      is_kept_.push_back(origin != 3 && !name.starts_with('<'));
      if (is_kept_.back()) expanded.included.push_back(fs::path(name).lexically_normal());
    }
    if (move == 2 && is_kept_.size() > 1) is_kept_.pop_back();
    if (is_kept_.size() == 1) line_ = std::min(number, written_ + kLongestGap);
  }

  // `#line` may give any number.
  static constexpr int kLongestGap = 1'000'000;

  std::vector<bool> is_kept_{true};
  int line_ = 1, written_ = 1;
};

// The grammar cannot tell whether `(name) - 1` is a cast, so this leaves it only the right reading.
std::string disambiguated(const Grammar& grammar, std::string text) {
  const SourceFile source(grammar, text);
  const Unit unit(source.root());
  const std::vector<Node> nodes = source.root().descendants();
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    const Node outer = node->parent();
    if (node->is("identifier") && outer.is("parenthesized_expression") && unit.is_type(*node)) {
      text.insert(node->begin(), "const ");
    } else if (node->is("type_identifier") && outer.is("type_descriptor") && outer.text() == node->text() &&
               unit.find(*node).name && !unit.is_type(*node)) {
      text.insert(node->end(), ")").insert(node->begin(), "(");
    }
  }
  return text;
}

ir::Expanded assembled(std::string_view output) {
  Assembly assembly;
  while (!output.empty()) assembly.add(take_line(output));
  return assembly.expanded;
}

// A word, a quoted literal, `->`, or one other character.
std::string_view take_token(std::string_view& text) {
  const auto is_word = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  size_t size =
      std::max<size_t>(std::ranges::find_if_not(text, is_word) - text.begin(), text.starts_with("->") ? 2 : 1);
  if (text[0] == '"' || text[0] == '\'') {
    while (size < text.size() && text[size] != text[0]) size += text[size] == '\\' ? 2 : 1;
    size = std::min(size + 1, text.size());
  }
  const std::string_view token = text.substr(0, size);
  text.remove_prefix(size);
  return token;
}

bool is_name(std::string_view token) { return std::isalpha(static_cast<unsigned char>(token[0])) || token[0] == '_'; }

// Empty unless it is decimal or hexadecimal arithmetic that is the same on exact integers.
std::string integer_formula(std::string_view text) {
  const bool negates = text.find('-') != std::string_view::npos;
  std::string formula;
  while (!text.empty()) {
    std::string_view token = take_token(text);
    const bool is_number = std::isdigit(static_cast<unsigned char>(token[0]));
    if (!is_number && std::string_view("()+-*< ").find(token) == std::string_view::npos) return "";
    if (is_number && negates && token.find_first_of("uU") != std::string_view::npos) return "";
    formula += is_number ? token.substr(0, token.find_first_of("uUlL")) : token;
  }
  return formula;
}

// The names in the directives that are macros for integers.
std::map<std::string, std::string, std::less<>> macros_in(const fs::path& file,
                                                          const std::vector<Directive>& directives) {
  std::string asked;
  for (const Directive& each : directives) {
    for (std::string_view rest = each.text; !rest.empty();) {
      const std::string_view token = take_token(rest);
      if (std::isupper(static_cast<unsigned char>(token[0]))) asked += fmt::format("@\"{0}\" {0}\n", token);
    }
  }
  std::map<std::string, std::string, std::less<>> found;
  for (const std::string& line : split(asked.empty() ? "" : output_for(file, "-P", asked), '\n')) {
    if (!line.starts_with("@\"")) continue;
    const size_t end = line.find('"', 2);
    const std::string formula = integer_formula(trimmed(std::string_view(line).substr(end + 1)));
    if (!formula.empty()) found[line.substr(2, end - 2)] = formula;
  }
  return found;
}

// Without macros, and with a pointer as the list that it is in a proof.
std::string as_expression(std::string_view text, const std::map<std::string, std::string, std::less<>>& macros) {
  std::string made;
  for (bool follows_value = false, is_followed = false; !text.empty();) {
    const std::string_view token = take_token(text);
    if (token == "*" && !follows_value && !made.ends_with('*') && !text.empty()) {
      is_followed = true;
      continue;
    }
    const auto macro = macros.find(token);
    made += macro != macros.end() ? macro->second : token == "->" ? "[0]." : token;
    if (is_followed && !is_name(token)) made.insert(made.size() - token.size(), "*");
    if (std::exchange(is_followed, false) && is_name(token)) made += "[0]";
    if (token != " ") follows_value = token.find_first_not_of("([,?:!=<>+-*/%&|^~") != std::string_view::npos;
  }
  return made;
}

// The preprocessor drops comments, and `check` needs its directives back. Those whose code `#if` dropped stay out, and
// are reported as unproved.
std::string with_directives(const fs::path& file, const std::string& text) try {
  const std::string original = read_file(file);
  const std::vector<Directive> directives = directives_in(SourceFile(*grammar_of(file), original), file);
  if (directives.empty() || original.find("#line") != std::string::npos) return text;
  const bool may_drop = original.find("#if") != std::string::npos;
  std::vector<std::string> lines = split(text, '\n'),
                           kept = split(may_drop ? assembled(output_for(file, "-C")).text : original, '\n');
  const auto macros =
      macros_in(file, original.find("#undef") == std::string::npos ? directives : std::vector<Directive>());
  for (const Directive& each : directives) {
    if (std::ssize(kept) < each.line || kept[each.line - 1].find(each.name) == std::string::npos) continue;
    lines.resize(std::max<size_t>(lines.size(), each.line));
    std::string& line = lines[each.line - 1];
    const std::string clause = each.name + " " + as_expression(each.text, macros);
    if (!each.uneffect) line = fmt::format("{:{}}//@ {}", line, each.column - 1, clause);
    if (each.uneffect) line.insert(0, "/* uneffect:" + clause + " */");
  }
  return joined(lines, "\n");
} catch (const Error&) {
  return text;
}

}  // namespace

ir::Expanded preprocess(const fs::path& file) {
  read_file(file);  // for the usual error if it cannot be read
  ir::Expanded expanded = assembled(output_for(file));
  expanded.text = with_directives(file, disambiguated(*grammar_of(file), expanded.text));
  return expanded;
}

}  // namespace understudy::c_source
