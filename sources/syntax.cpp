#include "sources/syntax.hpp"

#include <tree_sitter/api.h>

#include <algorithm>

#include "bundles/error.hpp"
#include "sources/grammar.hpp"

namespace understudy {

struct SyntaxTree {
  struct Entry {
    std::string_view kind, role;
    uint32_t begin, end, line, last_line;
    uint32_t parent, next;  // `next` follows its last descendant
    bool named, has_error;
  };

  const Grammar* grammar;
  std::string text;
  std::vector<Entry> entries;  // each before its children
  std::vector<Entry> comments;
};

namespace {

constexpr size_t kMaxDepth = 2000;

SyntaxTree::Entry entry_at(const TSTreeCursor& cursor, uint32_t parent) {
  const TSNode node = ts_tree_cursor_current_node(&cursor);
  const char* role = ts_tree_cursor_current_field_name(&cursor);
  return {.kind = ts_node_type(node),
          .role = role ? role : "",
          .begin = ts_node_start_byte(node),
          .end = ts_node_end_byte(node),
          .line = ts_node_start_point(node).row + 1,
          .last_line = ts_node_end_point(node).row + 1,
          .parent = parent,
          .named = ts_node_is_named(node),
          .has_error = ts_node_has_error(node)};
}

void copy_tree(const TSTree* parsed, SyntaxTree& tree) {
  std::vector<SyntaxTree::Entry>& entries = tree.entries;
  TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(parsed));
  const std::unique_ptr<TSTreeCursor, decltype(&ts_tree_cursor_delete)> owner(&cursor, ts_tree_cursor_delete);
  std::vector<uint32_t> open;
  for (;;) {
    const SyntaxTree::Entry entry = entry_at(cursor, open.empty() ? 0 : open.back());
    if (open.size() > kMaxDepth) fail("the code on line {} nests more than {} deep", entry.line, kMaxDepth);
    const bool wanted = !entry.kind.ends_with("comment") && entry.kind != "line_continuation";
    if (entry.kind.ends_with("comment")) tree.comments.push_back(entry);
    if (wanted) {
      open.push_back(entries.size());
      entries.push_back(entry);
      if (ts_tree_cursor_goto_first_child(&cursor)) continue;
      entries.back().next = entries.size();
      open.pop_back();
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return;
      entries[open.back()].next = entries.size();
      open.pop_back();
    }
  }
}

const SyntaxTree::Entry& entry_of(const SyntaxTree* tree, uint32_t index) {
  static const SyntaxTree::Entry absent{};
  return tree ? tree->entries[index] : absent;
}

}  // namespace

SourceFile::SourceFile(const Grammar& grammar, std::string text) {
  auto tree = std::make_shared<SyntaxTree>(SyntaxTree{&grammar, std::move(text)});
  const std::unique_ptr<TSParser, decltype(&ts_parser_delete)> parser(ts_parser_new(), ts_parser_delete);
  if (!ts_parser_set_language(parser.get(), grammar.parser())) {
    fail("the {} grammar does not fit the tree-sitter that understudy was built with", grammar.name);
  }
  const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> parsed(
      ts_parser_parse_string(parser.get(), nullptr, tree->text.data(), tree->text.size()), ts_tree_delete);
  copy_tree(parsed.get(), *tree);
  tree_ = std::move(tree);
}

std::optional<SourceFile> SourceFile::read(const fs::path& path, std::string_view language) {
  const Grammar* grammar = grammar_of(path, language);
  if (!grammar) return std::nullopt;
  std::string text = read_file(path);
  try {
    return SourceFile(*grammar, std::move(text));
  } catch (const Error& error) {
    fail("{}: {}", shown(path), error.what());
  }
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

std::string_view Node::kind() const { return entry_of(tree_, index_).kind; }
bool Node::is_any(std::initializer_list<std::string_view> wanted) const { return is_among(kind(), wanted); }
std::string_view Node::role() const { return entry_of(tree_, index_).role; }
int Node::line() const { return entry_of(tree_, index_).line; }
int Node::last_line() const { return entry_of(tree_, index_).last_line; }
size_t Node::begin() const { return entry_of(tree_, index_).begin; }
size_t Node::end() const { return entry_of(tree_, index_).end; }
bool Node::has_error() const { return entry_of(tree_, index_).has_error; }
const Grammar& Node::grammar() const { return *tree_->grammar; }

int Node::column() const { return tree_ && begin() > 0 ? begin() - tree_->text.rfind('\n', begin() - 1) : 1; }

std::vector<Comment> Node::comments() const {
  std::vector<Comment> found;
  if (!tree_) return found;
  const std::string_view all = tree_->text;
  auto comment = std::ranges::lower_bound(tree_->comments, begin(), {}, &SyntaxTree::Entry::begin);
  for (size_t next = begin(); comment != tree_->comments.begin(); next = comment->begin) {
    --comment;
    if (all.find_first_not_of(" \t\r\n", comment->end) < next) break;
    found.insert(found.begin(), {all.substr(comment->begin, comment->end - comment->begin), int(comment->line)});
  }
  return found;
}

std::string_view Node::text() const {
  return tree_ ? std::string_view(tree_->text).substr(begin(), end() - begin()) : "";
}

Node Node::parent() const { return index_ == 0 ? Node() : Node(tree_, tree_->entries[index_].parent); }

std::vector<Node> Node::tokens() const {
  std::vector<Node> found;
  for (uint32_t at = index_ + 1; at < entry_of(tree_, index_).next; at = tree_->entries[at].next) {
    found.push_back({tree_, at});
  }
  return found;
}

std::vector<Node> Node::children() const {
  std::vector<Node> found = tokens();
  std::erase_if(found, [&](Node node) { return !tree_->entries[node.index_].named; });
  return found;
}

Node Node::child(size_t index) const {
  for (uint32_t at = index_ + 1; at < entry_of(tree_, index_).next; at = tree_->entries[at].next) {
    if (tree_->entries[at].named && index-- == 0) return {tree_, at};
  }
  return {};
}

Node Node::field(std::string_view name) const {
  for (uint32_t at = index_ + 1; at < entry_of(tree_, index_).next; at = tree_->entries[at].next) {
    if (tree_->entries[at].role == name) return {tree_, at};
  }
  return {};
}

bool Node::has_token(std::string_view kind) const {
  return std::ranges::any_of(tokens(), [&](Node token) { return token.is(kind); });
}

std::vector<Node> Node::descendants() const {
  std::vector<Node> found;
  for (uint32_t at = index_; at < entry_of(tree_, index_).next; ++at) {
    if (tree_->entries[at].named) found.push_back({tree_, at});
  }
  return found;
}

bool Node::contains(Node other) const {
  return other.tree_ == tree_ && other.index_ >= index_ && other.index_ < entry_of(tree_, index_).next;
}

}  // namespace understudy
