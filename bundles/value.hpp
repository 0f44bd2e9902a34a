// The one value type: JSON's kinds, and tagged values for what JSON cannot hold. docs/values.md lists the tags.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace understudy {

class Value;
struct Member;
using List = std::vector<Value>;
using Record = std::vector<Member>;  // in the order written

// $float, $utf16 and $record exist only in JSON: they are read as a float, a string and a record. So is an $int that
// fits 64 bits. The payload of Bytes is a string of the raw bytes; every other is as in JSON.
enum class Tag : uint8_t {
  Int,
  BigInt,
  Decimal,
  Rational,
  Bytes,
  Unicode,
  Symbol,
  Undefined,
  Time,
  Tuple,
  Set,
  Map,
  Symbols,
  Typed,
  Object,
  Ref,
  Callback,
  Block,
  Iterator,
  Opaque,
};

// "$int".
std::string_view tag_name(Tag tag);
std::optional<Tag> tag_named(std::string_view name);

class Value {
 public:
  enum class Kind : uint8_t { Null, Bool, Int, Float, String, List, Record, Tagged };

  Value() noexcept;
  template <std::same_as<bool> T>
  Value(T truth) : Value(Truth{truth}) {}
  template <std::integral T>
  requires(!std::same_as<T, bool>) Value(T number) : Value(Whole{static_cast<int64_t>(number)}) {}
  Value(double number);
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(List items);
  Value(Record members);
  Value(Tag tag, Value payload);
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  // A string if `bytes` is valid UTF-8, else Bytes.
  static Value from_bytes(std::string bytes);
  // An integer of any length, from an optional minus sign and digits.
  static Value from_digits(std::string_view digits);
  static Value from_strings(const std::vector<std::string>& strings);

  Kind kind() const { return static_cast<Kind>(data_.index()); }
  bool is(Kind wanted) const { return kind() == wanted; }
  bool is(Tag wanted) const { return is(Kind::Tagged) && tag() == wanted; }

  // Each of these requires its kind.
  bool boolean() const { return std::get<bool>(data_); }
  int64_t integer() const { return std::get<int64_t>(data_); }
  double real() const { return std::get<double>(data_); }
  const std::string& string() const { return std::get<std::string>(data_); }
  const List& list() const { return std::get<List>(data_); }
  List& list() { return std::get<List>(data_); }
  const Record& record() const { return std::get<Record>(data_); }
  Record& record() { return std::get<Record>(data_); }
  Tag tag() const { return std::get<Tagged>(data_).tag; }
  const Value& payload() const { return *std::get<Tagged>(data_).payload; }

  // The member of a record; nullptr if there is none, or this is no record.
  const Value* find(std::string_view key) const;
  // Likewise, but a null value in place of nullptr.
  const Value& operator[](std::string_view key) const;

  // The same representation: key order counts, NaN is NaN, and 0.0 is not -0.0. For behaviour, see compare.hpp.
  bool operator==(const Value& other) const;

 private:
  struct Truth {
    bool value;
  };
  struct Whole {
    int64_t value;
  };
  explicit Value(Truth truth);
  explicit Value(Whole whole);
  struct Tagged {
    Tag tag;
    std::shared_ptr<const Value> payload;
  };
  std::variant<std::monostate, bool, int64_t, double, std::string, List, Record, Tagged> data_;
};

using Kind = Value::Kind;

struct Member {
  std::string key;
  Value value;
};

const Value* find(const Record& record, std::string_view key);
Value* find(Record& record, std::string_view key);
void set(Record& record, std::string_view key, Value value);
// Removes a member and returns its value.
std::optional<Value> take(Record& record, std::string_view key);

// What a person would call its type: "int", "string", "tuple", or a class's name.
std::string type_name(const Value& value);

// Calls `visit` on `value` and on all within it, tags' payloads included, outermost first.
void for_each_value(const Value& value, const std::function<void(const Value&)>& visit);
// A copy in which `change` was applied to all within `value`, innermost first, and then to the whole.
Value rewritten(const Value& value, const std::function<Value(Value)>& change);
bool holds(const Value& value, Tag tag);

}  // namespace understudy
