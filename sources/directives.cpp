#include "sources/directives.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr std::string_view kUneffect = "uneffect:";

const std::vector<std::string>& names_of(bool uneffect) {
  static const std::vector<std::string> line = split(
      "requires ensures invariant decreases done_with type verify pure extern assert assume ghost havoc skip contract "
      "backend safe-slice autohavoc declare-type loop_invariant",
      ' ');
  static const std::vector<std::string> block =
      split("effect module_effect requires ensures loop_invariant state init action action_when always", ' ');
  return uneffect ? block : line;
}

bool is_known(const Directive& directive) {
  return std::ranges::count(names_of(directive.uneffect), directive.name) > 0;
}

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Without its delimiters, or the star that starts a line.
std::string block_text(std::string_view inside) {
  if (inside.ends_with("*/")) inside.remove_suffix(2);
  std::vector<std::string> lines;
  while (!inside.empty()) {
    std::string_view line = trimmed(take_line(inside));
    take_prefix(line, "*");
    lines.emplace_back(trimmed(line));
  }
  return joined(lines, " ");
}

// Whether one of its lines reads like `uneffect:NAME`.
bool resembles_directive(std::string_view comment) {
  while (!comment.empty()) {
    std::string_view line = take_line(comment);
    line.remove_prefix(std::min(line.find_first_not_of("/*#@ \t"), line.size()));
    const std::string word = lower_case(line.substr(0, line.find_first_of(": ")));
    if (!word.starts_with('u') || (word != "uneffect" && !suggestion(word, {"uneffect"}).ends_with('?'))) continue;
    line.remove_prefix(std::min(line.find_first_not_of(": ", word.size()), line.size()));
    if (std::ranges::count(names_of(true), line.substr(0, line.find(' '))) > 0) return true;
  }
  return false;
}

// JML and ACSL end a clause with a semicolon, and write `\old`. Ruby writes `@count`.
std::string without_decoration(std::string_view text) {
  std::string plain(text.substr(0, text.size() - text.ends_with(';')));
  for (size_t at = 0; (at = plain.find("\\old(", at)) != std::string::npos;) plain.erase(at, 1);
  for (size_t at = 0; (at = plain.find_first_of("@\"'`", at)) != std::string::npos; ++at) {
    if (plain[at] == '@')
      plain.replace(at, 1, "self.");
    else if ((at = plain.find(plain[at], at + 1)) == std::string::npos)
      break;
  }
  return plain;
}

// Other tools write `//@ts-ignore` and `// @type`, and `#@cached` is code that was switched off.
bool is_meant(const Directive& directive, bool is_exact, bool is_spaced) {
  if (is_spaced) return is_exact ? !is_among(directive.name, {"sourceMappingURL", "sourceURL"}) : is_known(directive);
  if (directive.text.starts_with('=')) return false;
  if (!is_exact) return directive.name == "ensures";
  return is_known(directive) ||
         suggestion(directive.name, {"requires", "ensures", "invariant", "decreases"}).ends_with('?');
}

class Collector {
 public:
  Collector(Node root, const fs::path& path)
      : path_(path), text_(root.text().data() - root.begin(), root.end()), root_(root) {}

  std::vector<Directive> all() && {
    if (text_.find('@') == std::string_view::npos && text_.find(kUneffect) == std::string_view::npos) return {};
    read_to_ = text_.size() - without_byte_order_mark(text_).size();
    visit(root_);
    take_tail();
    return std::move(found_);
  }

 private:
  void visit(Node node) {
    const std::vector<Node> tokens = node.tokens();
    if (tokens.empty() && node != root_) read_to_ = std::max(read_to_, node.end());
    for (const Node token : tokens) {
      if (token.begin() > read_to_) {
        for (const Comment& comment : token.comments()) add(comment, node, token);
        read_to_ = token.begin();
      }
      visit(token);
    }
  }

  // After the last token there are only comments.
  void take_tail() {
    for (size_t at = read_to_; (at = text_.find_first_not_of(" \t\r\n", at)) != std::string_view::npos;) {
      const bool block = text_.substr(at).starts_with("/*");
      const size_t close = std::min(text_.find(block ? "*/" : "\n", at), text_.size()) + (block ? 2 : 0);
      const auto line = 1 + std::ranges::count(text_.substr(0, at), '\n');
      add({text_.substr(at, close - at), static_cast<int>(line)}, root_, {});
      at = close;
    }
  }

  void add(const Comment& comment, Node within, Node next) {
    const size_t offset = comment.text.data() - text_.data();
    std::optional<Directive> directive = directive_of(comment);
    if (!directive && resembles_directive(comment.text))
      fail("{}:{}: a directive is a comment of its own that starts with `uneffect:`", shown(path_), comment.line);
    if (!directive || offset < read_to_) return;
    directive->column = offset == 0 ? 1 : static_cast<int>(offset - text_.rfind('\n', offset - 1));
    directive->within = within;
    directive->next = next;
    if (directive->name.starts_with('@')) {
      fail("{}:{}:{}: a directive is not read in this form; give each a comment of its own, as in `{}@ ensures P`",
           shown(path_), directive->line, directive->column, comment.text.starts_with('#') ? "#" : "//");
    }
    if (!is_known(*directive)) {
      fail("{}:{}:{}: there is no directive \"{}\"{}", shown(path_), directive->line, directive->column,
           directive->name, suggestion(directive->name, names_of(directive->uneffect)));
    }
    found_.push_back(std::move(*directive));
  }

  const fs::path& path_;
  std::string_view text_;
  Node root_;
  size_t read_to_ = 0;
  std::vector<Directive> found_;
};

}  // namespace

std::optional<Directive> directive_of(const Comment& comment) {
  std::string_view text = comment.text;
  const bool block = take_prefix(text, "/*");
  if (!block && !take_prefix(text, "//") && !take_prefix(text, "#")) return std::nullopt;
  std::string inside = block ? block_text(text) : std::string(text);
  if (inside.starts_with("@\u00a0")) inside.replace(1, 2, " ");
  text = inside;
  Directive directive{.line = comment.line};
  const bool is_exact = !block && text.starts_with('@');
  // A formatter may have put a space before the `@`.
  if (!block) text.remove_prefix(std::min(text.find_first_not_of("/# \t"), text.size()));
  const bool marked = (!block || comment.text.starts_with("/*@")) && take_prefix(text, "@");
  const bool spaced = text.starts_with(' ') || text.starts_with('\t');
  text = trimmed(text);
  directive.uneffect = !marked && take_prefix(text, kUneffect);
  if (!marked && !directive.uneffect) return std::nullopt;
  text = trimmed(text);
  directive.name = text.substr(0, text.find_first_of(" \t(=!\\"));
  directive.text = without_decoration(trimmed(text.substr(directive.name.size())));
  if (marked && !is_meant(directive, is_exact, spaced)) return std::nullopt;
  if (marked && (block || (!is_exact && !spaced))) directive.name.insert(0, "@");
  return directive;
}

bool has_directive(const std::vector<Comment>& comments, std::string_view name) {
  return std::ranges::any_of(
      comments, [&](const Comment& comment) { return directive_of(comment).value_or(Directive()).name == name; });
}

std::vector<Comment> comments_before(Node function) {
  std::vector<Comment> found = function.comments();
  for (Node node = function;
       node.parent().is_any({"export_statement", "variable_declarator", "lexical_declaration", "variable_declaration",
                             "ambient_declaration", "decorated_definition"});
       node = node.parent()) {
    if (node.parent().is_any({"lexical_declaration", "variable_declaration"}) && node.parent().child(0) != node) break;
    const std::vector<Comment> more =
        node.parent().begin() < node.begin() ? node.parent().comments() : std::vector<Comment>();
    found.insert(found.begin(), more.begin(), more.end());
  }
  return found;
}

std::vector<Comment> opening_comments(Node function) {
  std::vector<Comment> found = comments_before(function);
  const std::vector<Node> tokens = function.field("body").tokens();
  if (!tokens.empty()) std::ranges::copy(tokens[tokens[0].is("{")].comments(), std::back_inserter(found));
  if (tokens.size() > 1 && tokens[0].child(0).is("string"))  // a docstring
    std::ranges::copy(tokens[1].comments(), std::back_inserter(found));
  return found;
}

std::vector<Directive> directives_in(const SourceFile& source, const fs::path& path) {
  return Collector(source.root(), path).all();
}

}  // namespace understudy
