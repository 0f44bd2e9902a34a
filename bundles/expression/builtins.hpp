// The functions and methods that expressions can call, and the view that each has of its arguments.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bundles/expression/evaluator.hpp"

namespace understudy::expressions {

class Call;

// A Table is a record or a map; a Scalar is a number, boolean or time.
enum class Receiver : uint8_t { None, Text, List, Table, Set, Scalar, Regex };

struct Builtin {
  std::string_view name;
  // A letter for each parameter: `v` a value, `f` a function, `r` a regular expression, `F` and `R` one of those or a
  // value. Those after `|` are optional, and `*` is any number of values.
  std::string_view parameters;
  Held (*run)(Call&);
};

struct Family {
  Receiver receiver;
  std::span<const Builtin> builtins;
};

// All that share a name.
struct Overloads {
  std::vector<std::pair<Receiver, const Builtin*>> choices;
};

// `form` is Call or Method.
const Overloads* find_builtin(Syntax::Form form, std::string_view name);
std::vector<std::string> builtin_names(Syntax::Form form);
// Why `builtin` cannot take so many arguments; empty if it can.
std::string count_fault(const Builtin& builtin, size_t count);
char parameter_letter(const Builtin& builtin, size_t index);

class Call {
 public:
  Call(Evaluator& evaluator, const Syntax& node, Held receiver);
  void add(const Syntax& source, Held value) { arguments_.push_back({&source, std::move(value)}); }
  Held run();

  const Held& self() const { return receiver_; }
  const Pattern& self_pattern() const { return *node_.operands[0].pattern; }
  Budget& budget() { return evaluator_.budget(); }

  size_t count() const { return arguments_.size(); }
  // An argument that is missing is undefined.
  bool has(size_t index) const;
  const Value& operator[](size_t index) const;
  const Held& held(size_t index) const { return arguments_.at(index).value; }
  Value take(size_t index) { return std::move(arguments_.at(index).value).take(); }
  const std::string& text(size_t index) const;
  const Value& number(size_t index) const;
  // Rounded toward zero, and kept within 2^53 either way.
  int64_t integer(size_t index, int64_t absent = 0) const;
  // From 0 to `size`; a negative argument counts from the end.
  size_t position(size_t index, size_t size, size_t absent) const;
  // nullptr if the argument is no regular expression.
  const Pattern* pattern(size_t index) const { return arguments_.at(index).source->pattern.get(); }
  bool is_function(size_t index) const { return arguments_.at(index).source->form == Syntax::Form::Arrow; }

  // Both call the function that is argument `index`; `produce` is for a result that is kept.
  Held apply(size_t index, std::span<const Value* const> arguments);
  Value produce(size_t index, std::span<const Value* const> arguments);

 private:
  struct Argument {
    const Syntax* source;
    Held value;
  };

  Evaluator& evaluator_;
  const Syntax& node_;
  Held receiver_;
  std::vector<Argument> arguments_;
};

// Each has a file of its own.
std::vector<Family> conversion_builtins();
std::vector<Family> list_builtins();
std::vector<Family> math_builtins();
std::vector<Family> matching_builtins();
std::vector<Family> string_builtins();
std::vector<Family> table_builtins();

// "Math.PI" and the like.
const Record& constants();
// What Number() gives.
Value to_number(const Value& value);
// Without JavaScript's white space at either end.
std::string without_space(std::string_view text, bool start = true, bool end = true);

}  // namespace understudy::expressions
