// Parsed source code. tree-sitter's tree is copied into plain nodes, so that nothing else includes it; kinds and fields
// keep the names that each grammar gives them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/files.hpp"

namespace understudy {

struct Grammar;
struct SyntaxTree;

struct Comment {
  std::string_view text;  // with its delimiters
  int line;
};

// Valid while its SourceFile lives. An absent node has no kind, text or children, so lookups can be chained.
class Node {
 public:
  Node() = default;

  explicit operator bool() const { return tree_ != nullptr; }
  bool operator==(const Node&) const = default;

  // "call"; for a keyword or an operator, itself.
  std::string_view kind() const;
  bool is(std::string_view wanted) const { return kind() == wanted; }
  bool is_any(std::initializer_list<std::string_view> wanted) const;
  // The field of its parent that it fills, if any.
  std::string_view role() const;
  std::string_view text() const;
  // From 1.
  int line() const;
  int last_line() const;
  int column() const;
  // Those between the token before it and its first.
  std::vector<Comment> comments() const;
  // In bytes.
  size_t begin() const;
  size_t end() const;
  // Whether it holds anything that the grammar could not parse.
  bool has_error() const;
  const Grammar& grammar() const;

  Node parent() const;
  Node field(std::string_view name) const;
  // Without keywords, punctuation and comments.
  std::vector<Node> children() const;
  Node child(size_t index) const;
  // With keywords and punctuation.
  std::vector<Node> tokens() const;
  bool has_token(std::string_view kind) const;
  // Itself, its children, their children and so on, in the order written.
  std::vector<Node> descendants() const;
  bool contains(Node other) const;

 private:
  friend class SourceFile;
  Node(const SyntaxTree* tree, uint32_t index) : tree_(tree), index_(index) {}

  const SyntaxTree* tree_ = nullptr;
  uint32_t index_ = 0;
};

class SourceFile {
 public:
  // Throws an Error if it nests so deeply that a recursive reader would run out of stack.
  SourceFile(const Grammar& grammar, std::string text);
  // Nothing if no grammar has its extension. `language` is as for grammar_of.
  static std::optional<SourceFile> read(const fs::path& path, std::string_view language = "");

  Node root() const { return {tree_.get(), 0}; }

 private:
  std::shared_ptr<const SyntaxTree> tree_;
};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words);

}  // namespace understudy
