#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>
#include <charconv>
#include <cstdlib>

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

namespace json = boost::json;
using Code = json::error_code;
using Piece = json::string_view;

// Builds a Value from Boost.JSON's events. Numbers are read from their text, which keeps them exact.
class Builder {
 public:
  static constexpr size_t max_object_size = -1, max_array_size = -1, max_key_size = -1, max_string_size = -1;

  bool on_document_begin(Code&) {
    values_.clear();
    keys_.clear();
    partial_.clear();
    return true;
  }
  bool on_document_end(Code&) { return true; }
  bool on_array_begin(Code&) { return true; }
  bool on_object_begin(Code&) { return true; }
  bool on_comment_part(Piece, Code&) { return true; }
  bool on_comment(Piece, Code&) { return true; }
  bool on_key_part(Piece piece, size_t, Code&) { return extend(piece); }
  bool on_string_part(Piece piece, size_t, Code&) { return extend(piece); }
  bool on_number_part(Piece piece, Code&) { return extend(piece); }
  bool on_null(Code&) { return push(); }
  bool on_bool(bool truth, Code&) { return push(truth); }
  bool on_string(Piece piece, size_t, Code&) { return push(completed(piece)); }
  bool on_uint64(uint64_t number, Piece, Code&) {
    partial_.clear();
    return push(Tag::Int, std::to_string(number));
  }
  bool on_int64(int64_t number, Piece piece, Code&) {
    // Go and C write the float -0.0 so.
    const bool negative_zero = number == 0 && completed(piece) == "-0";
    partial_.clear();
    return negative_zero ? push(-0.0) : push(number);
  }
  bool on_double(double, Piece piece, Code&) {
    const std::string text = completed(piece);
    if (text.find_first_of(".eE") == std::string::npos) return push(Value::from_digits(text));
    double number = 0;
    const bool in_range = std::from_chars(text.data(), text.data() + text.size(), number).ec == std::errc();
    return push(in_range ? number : std::strtod(text.c_str(), nullptr));
  }
  bool on_key(Piece piece, size_t, Code&) {
    keys_.push_back(completed(piece));
    return true;
  }
  bool on_array_end(size_t count, Code&) {
    List items(std::make_move_iterator(values_.end() - count), std::make_move_iterator(values_.end()));
    values_.resize(values_.size() - count);
    return push(std::move(items));
  }
  bool on_object_end(size_t count, Code&) {
    Record members;
    members.reserve(count);
    for (size_t back = count; back > 0; --back) {
      members.push_back({std::move(*(keys_.end() - back)), std::move(*(values_.end() - back))});
    }
    values_.resize(values_.size() - count);
    keys_.resize(keys_.size() - count);
    return count == 1 && members[0].key.starts_with('$') ? push(read_tag(std::move(members[0])))
                                                         : push(std::move(members));
  }

  Value result() { return std::move(values_.back()); }

 private:
  bool extend(Piece piece) {
    partial_.append(piece.data(), piece.size());
    return true;
  }
  std::string completed(Piece piece) {
    if (partial_.empty()) return {piece.data(), piece.size()};
    extend(piece);
    return std::exchange(partial_, {});
  }
  template <typename... Args>
  bool push(Args&&... args) {
    values_.emplace_back(std::forward<Args>(args)...);
    return true;
  }

  List values_;
  std::vector<std::string> keys_;
  std::string partial_;
};

using Parser = json::basic_parser<Builder>;

json::parse_options options(bool allow_surrogates) {
  json::parse_options chosen;
  chosen.max_depth = kMaxNesting;
  chosen.allow_invalid_utf8 = allow_surrogates;
  return chosen;
}

// Boost.JSON refuses the escape of a lone surrogate, so each run of surrogate escapes is put in as the text it means.
std::string with_surrogates_unescaped(std::string_view text) {
  std::string out;
  std::u16string run;
  for (size_t at = 0; at < text.size();) {
    uint16_t unit = 0;
    const std::string_view next = text.substr(at, 6);
    if (next.size() == 6 && next.starts_with("\\u")) std::from_chars(next.begin() + 2, next.end(), unit, 16);
    const size_t length = is_surrogate(unit) ? 6 : text[at] == '\\' ? 2 : 1;
    if (is_surrogate(unit)) {
      run += static_cast<char16_t>(unit);
    } else {
      out.append(from_utf16(std::exchange(run, {}))).append(text.substr(at, length));
    }
    at += length;
  }
  return out;
}

// Returns how far it read.
size_t feed(Parser& parser, std::string_view text, Code& code) {
  parser.reset();
  const size_t read = parser.write_some(false, text.data(), text.size(), code);
  if (!code && read < text.size()) code = json::error::extra_data;
  return read;
}

}  // namespace

Value parse_json(std::string_view text) {
  thread_local Parser parser(options(false));
  Code code;
  const size_t read = feed(parser, text, code);
  if (!code) return parser.handler().result();
  if (code == json::error::too_deep) fail("nested more than {} levels deep", kMaxNesting);
  if (!is_utf8(text)) fail("not UTF-8; write other bytes as {{\"$bytes\": BASE64}}");
  Parser lenient(options(true));
  Code second_code;
  feed(lenient, with_surrogates_unescaped(text), second_code);
  if (!second_code) return lenient.handler().result();
  // Python's json module writes these.
  for (const std::string_view word : {"NaN", "Infinity"})
    if (text.substr(read).starts_with(word))
      fail("not JSON: {0} at column {1}; write it as {{\"$float\": \"{0}\"}}", word, read + 1);
  fail("not JSON: {} at column {}", code.message(), read + 1);
}

Record parse_members(std::string_view text) {
  thread_local std::string braced;
  Value object = parse_json(braced.assign("{").append(text).append("}"));
  if (!object.is(Kind::Record)) fail("expected an object with members, not a {}", type_name(object));
  return std::move(object.record());
}

}  // namespace understudy
