// How a language writes its literals, and what they stand for. A literal that cannot be decoded exactly gives nothing.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bundles/value.hpp"
#include "sources/syntax.hpp"

namespace understudy {

// The decoded text of a literal, cut at each interpolation; so a plain one has one piece. Empty if it is none.
using Pieces = std::vector<std::string>;

struct Lexicon {
  // What `/` makes of two integers. With Double, there are only floats.
  enum class Division { Float, Floor, Truncate, Double };

  // For a string, symbol, character or bare record key.
  Pieces (*pieces)(Node);
  // For a single token.
  std::optional<Value> (*number)(Node);
  // The node that gives the source of the regular expression that this node makes, if it makes one.
  Node (*pattern)(Node);
  // Whether the literals within it are no data: it is an import or a docstring.
  bool (*is_inert)(Node);
  // Whether it is a raise, throw or assert statement.
  bool (*raises)(Node);
  Division division;
};

extern const Lexicon kPython3Lexicon, kPython2Lexicon, kRubyLexicon, kJavaScriptLexicon, kCLexicon, kJavaLexicon;

// The text of a literal without interpolation, or of several side by side.
std::optional<std::string> text_of(Node node);
// The value of a number, or of arithmetic on numbers. C's and Java's integers do not wrap here.
std::optional<Value> number_of(Node node);

// The rest is what the lexicons are made from.

struct Escapes {
  std::string_view letters;      // those of "abefnrstv" that stand for a control character or a space
  std::string_view unsupported;  // letters that start an escape which is not decoded
  bool bytes = false;            // \x and octal escapes give a byte, not a character
  bool unicode = true;           // \u is an escape
  bool long_unicode = false;     // so is \U
  bool joins_surrogates = false;
  bool keeps_unknown = false;  // the backslash of any other stays
};

// Without `escapes`, only line ends are changed.
Pieces decoded(const std::vector<std::string_view>& raw, const Escapes* escapes);
// The text of `node`, less `open` and `close` bytes at its ends, cut at its children of kind `hole`.
std::vector<std::string_view> raw_pieces(Node node, size_t open, size_t close, std::string_view hole = "");
// A number in the usual spellings, less any of the letters `suffixes` at its end. A leading 0 means octal.
std::optional<Value> parse_number(std::string_view text, std::string_view suffixes);
// As a JavaScript number is recorded: an integer where it is a safe one.
Value from_double(double number);

}  // namespace understudy
