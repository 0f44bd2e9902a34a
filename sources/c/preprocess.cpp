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

std::string output_for(const fs::path& file) {
  // glibc would turn <ctype.h>'s functions into reads of its tables.
  const Finished done =
      run_to_end({{"cc", "-E", "-w", "-D__NO_CTYPE", "-xc", file}, file.parent_path()}, "", kLongestRun);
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

// The preprocessor drops comments, and `check` needs its directives back. Where `#if` may have dropped their code too,
// they stay out, and are reported as unproved.
std::string with_directives(const fs::path& file, const std::string& text) try {
  const std::string original = read_file(file);
  if (original.find("#if") != std::string::npos || original.find("#line") != std::string::npos) return text;
  std::vector<std::string> lines = split(text, '\n');
  for (const Directive& each : directives_in(SourceFile(*grammar_of(file), original), file)) {
    lines.resize(std::max<size_t>(lines.size(), each.line));
    std::string& line = lines[each.line - 1];
    if (!each.uneffect) line += " //@ " + each.name + " " + each.text;
    if (each.uneffect) line.insert(0, "/* uneffect:" + each.name + " " + each.text + " */");
  }
  return joined(lines, "\n");
} catch (const Error&) {
  return text;
}

}  // namespace

ir::Expanded preprocess(const fs::path& file) {
  read_file(file);  // for the usual error if it cannot be read
  Assembly assembly;
  const std::string output = output_for(file);
  for (std::string_view rest = output; !rest.empty();) assembly.add(take_line(rest));
  assembly.expanded.text = with_directives(file, disambiguated(*grammar_of(file), assembly.expanded.text));
  return assembly.expanded;
}

}  // namespace understudy::c_source
