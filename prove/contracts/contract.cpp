// Reading a function's directives.
#include "prove/contracts/contract.hpp"

#include <algorithm>

#include "bundles/error.hpp"
#include "bundles/text.hpp"
#include "sources/directives.hpp"

namespace understudy::contracts {
namespace {

bool is_loop(Node node) {
  return node.is_any({"while_statement", "for_statement", "for_in_statement", "do_statement", "enhanced_for_statement",
                      "while", "until", "for", "do_block"});
}

bool is_nested_function(Node node) {
  return node.field("body") && (node.field("parameters") || node.field("parameter")) && !is_loop(node) &&
         !node.is("catch_clause");
}

std::pair<std::string, std::string> first_word_and_rest(std::string_view text) {
  const size_t end = std::min(text.find_first_of(" \t"), text.size());
  return {std::string(text.substr(0, end)), std::string(trimmed(text.substr(end)))};
}

class ContractReader {
 public:
  ContractReader(const ir::Sources& sources, Node function) : file_(sources.file_of(function)), function_(function) {
    Node root = function;
    while (root.parent()) root = root.parent();
    text_ = {root.text().data() - root.begin(), root.end()};
  }

  Contract read() && {
    for (const Comment& comment : comments_before(function_)) add(comment, Position::Before);
    visit(function_, Position::Body);
    for (const Clause& clause : made_.preconditions) survey(clause.syntax);
    for (const Clause& clause : made_.postconditions) survey(clause.syntax);
    for (const auto& [start, step] : made_.steps) {
      if (step.clause) survey(step.clause->syntax);
    }
    return std::move(made_);
  }

 private:
  enum class Position { Before, Body, Loop, Nested };

  void survey(const Syntax& syntax) {
    if (syntax.form == Syntax::Form::Call || syntax.form == Syntax::Form::Method) made_.called.insert(syntax.name);
    made_.speaks_of_null |= syntax.form == Syntax::Form::Literal && syntax.value.is(Kind::Null);
    for (const Syntax& operand : syntax.operands) survey(operand);
  }

  void visit(Node node, Position position) {
    for (const Node token : node.tokens()) {
      for (const Comment& comment : token.begin() > node.begin() ? token.comments() : std::vector<Comment>())
        add(comment, position);
      visit(token, is_loop(token) ? Position::Loop : is_nested_function(token) ? Position::Nested : position);
    }
  }

  ir::Place place_of(const Comment& comment) const {
    const size_t offset = comment.text.data() - text_.data();
    return {file_, comment.line, static_cast<int>(offset - (text_.rfind('\n', offset) + 1)) + 1};
  }

  void add_type(const Directive& directive, const ir::Place& place) {
    auto [name, type] = first_word_and_rest(directive.text);
    if (name.empty()) malformed(place, "`type` needs a name and a type, as in `type n nat`");
    if (type.empty() && name == "nat") return;  // of a field
    // LemmaScript also gives types of its back ends, and numbers the variables that have one name.
    const std::string word = type.substr(0, type.find('['));
    const std::vector<std::string> words = split("int nat real string bool number boolean", ' ');
    const bool is_foreign =
        word.empty() ? std::isupper(name[0]) : !std::islower(word[0]) && !std::ranges::count(words, lower_case(word));
    if (is_foreign) return;
    if (!std::ranges::count(words, word))
      malformed(place, fmt::format("`type {}` has no type \"{}\"{}", name, word, suggestion(word, words)));
    const std::string variable = name.substr(0, name.find('.'));
    const auto is_named = [&](Node node) {
      return is_among(node.text(), {variable, variable.substr(0, variable.rfind('_'))});
    };
    if (variable != "\\result" && std::ranges::none_of(function_.descendants(), is_named))
      malformed(place, "`type` names \"" + variable + "\", which is no variable of this function");
    if (word == "nat" && (variable == "\\result" || variable != name)) {
      const std::string text = name + (word == type ? " >= 0" : ".every(x => x >= 0)");
      variable == "\\result" ? made_.postconditions.emplace_back("ensures", text, place)
                             : made_.preconditions.emplace_back("requires", text, place);
      made_.is_stated = true;
    } else if (variable != name) {
      made_.fields.emplace_back("type", name, place);
    }
    made_.types[name] = type;
  }

  void add_step(const Comment& comment, const Directive& directive, const ir::Place& place) {
    Step step{directive.name, place};
    std::string text = directive.text;
    if (step.name == "ghost") {
      const size_t sign = text.find('=');
      if (sign == std::string::npos) malformed(place, "`ghost` needs an assignment, as in `ghost let n = 0`");
      const auto [first, rest] =
          first_word_and_rest(trimmed(std::string_view(text).substr(0, std::min(sign, text.find(':')))));
      step.ghost = rest.empty() ? first : rest;
      text = trimmed(std::string_view(text).substr(sign + 1));
      if (const size_t open = text.find('<');
          text.starts_with("new ") && open != std::string::npos && text.ends_with(">()"))
        text = text.substr(0, open) + "()";
    }
    if (!is_among(step.name, {"havoc", "skip"})) step.clause.emplace(step.name, text, place);
    made_.steps.emplace(comment.text.data(), std::move(step));
  }

  bool follows_statement(const Comment& comment) const {
    return std::ranges::any_of(function_.field("body").children(), [&](Node statement) {
      return statement.text().data() < comment.text.data() && !statement.child(0).is("string");
    });
  }

  void add(const Comment& comment, Position position) {
    const std::optional<Directive> found = directive_of(comment);
    if (!found || !seen_.insert(comment.text.data()).second) return;
    const std::string& name = found->name;
    const ir::Place place = place_of(comment);
    const bool is_step =
        is_among(name, {"invariant", "loop_invariant", "done_with", "assert", "assume", "ghost", "havoc", "skip"}) ||
        (name == "decreases" && position == Position::Loop);
    const bool is_own =
        is_among(name, {"requires", "ensures", "decreases", "type", "verify", "pure", "extern", "autohavoc"});
    if (is_step ? position == Position::Before : !is_own || position == Position::Nested) return;
    made_.lines.insert(comment.line);
    made_.is_stated |= !is_among(name, {"type", "pure", "extern"});
    if (is_step) return add_step(comment, *found, place);
    if (name == "requires" && follows_statement(comment))
      malformed(place, "`requires` opens its function; after a statement, write `assert` or `assume`");
    if (name == "requires") made_.preconditions.emplace_back(name, found->text, place);
    if (name == "ensures") made_.postconditions.emplace_back(name, found->text, place);
    if (name == "decreases" && made_.measure) malformed(place, "a function has one `decreases`");
    if (name == "decreases") made_.measure.emplace(name, found->text, place);
    if (name == "type") add_type(*found, place);
    if (name == "autohavoc") made_.obstacle = {place, "`autohavoc` is not supported; mark each statement with `havoc`"};
    made_.is_marked |= name == "verify";
    made_.is_pure |= name == "pure";
    made_.is_extern |= name == "extern";
  }

  fs::path file_;
  Node function_;
  std::string_view text_;
  std::set<const char*> seen_;
  Contract made_;
};

}  // namespace

bool Contract::has_type(const std::string& name, std::string_view type) const {
  const auto found = types.find(name);
  return found != types.end() && found->second.starts_with(type);
}

Contract read_contract(const ir::Sources& sources, Node function) { return ContractReader(sources, function).read(); }

}  // namespace understudy::contracts
