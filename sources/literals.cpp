#include "sources/literals.hpp"

#include <unordered_set>

#include "bundles/json.hpp"
#include "bundles/text.hpp"
#include "sources/grammar.hpp"
#include "sources/lexicon.hpp"

namespace understudy {
namespace {

class Collector {
 public:
  explicit Collector(const Grammar& grammar) : lexicon_(*grammar.lexicon) {}

  void visit(Node node) {
    if (lexicon_.is_inert(node)) return;
    if (const Node source = lexicon_.pattern(node)) add_pattern(source);
    if (node == pattern_) return;
    if (node.is("preproc_arg")) visit_macro(node);
    for (const std::string& piece : lexicon_.pieces(node)) add_text(found_.strings, 's', piece);
    if (const std::optional<Value> number = number_of(node)) {
      add_number(number->is(Tag::BigInt) ? Value::from_digits(number->payload().string()) : *number);
      if (node.kind().starts_with("unary") && !node.child(0).child(0)) return;
    }
    for (const Node child : node.children()) visit(child);
  }

  Literals take() { return std::move(found_); }

 private:
  void add_pattern(Node source) {
    const std::optional<std::string> whole = text_of(source);
    const Pieces pieces = whole ? Pieces{*whole} : lexicon_.pieces(source);
    for (const std::string& piece : pieces) add_text(found_.patterns, 'p', piece);
    if (!pieces.empty()) pattern_ = source;
  }

  // A grammar leaves the body of a #define as text.
  void visit_macro(Node body) {
    const SourceFile parsed(body.grammar(), "int macro = " + std::string(body.text()) + "\n;");
    for (const Node part : parsed.root().children()) {
      if (!part.kind().starts_with("preproc")) visit(part);
    }
    pattern_ = {};
  }

  void add_text(std::vector<std::string>& list, char sort, const std::string& text) {
    if (!text.empty() && is_utf8(text) && seen_.insert(sort + text).second) list.push_back(text);
  }

  void add_number(const Value& number) {
    if (seen_.insert('n' + to_json(number)).second) found_.numbers.push_back(number);
  }

  const Lexicon& lexicon_;
  Literals found_;
  std::unordered_set<std::string> seen_;
  Node pattern_;  // the last one that was added, which is therefore no string
};

}  // namespace

Literals literals_in(const fs::path& file) {
  const std::optional<SourceFile> source = SourceFile::read(file);
  if (!source) return {};
  Collector collector(source->root().grammar());
  collector.visit(source->root());
  return collector.take();
}

}  // namespace understudy
