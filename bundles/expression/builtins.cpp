#include "bundles/expression/builtins.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "bundles/error.hpp"
#include "bundles/expression/access.hpp"
#include "bundles/number.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {
namespace {

using Form = Syntax::Form;
using Catalogue = std::map<std::string_view, Overloads>;

const Catalogue& catalogue(Form form) {
  static const std::array<Catalogue, 2> kCatalogues = [] {
    std::array<Catalogue, 2> made;
    for (const auto families :
         {conversion_builtins, list_builtins, math_builtins, matching_builtins, string_builtins, table_builtins}) {
      for (const Family& family : families()) {
        Catalogue& names = made.at(family.receiver == Receiver::None ? 0 : 1);
        for (const Builtin& builtin : family.builtins)
          names[builtin.name].choices.emplace_back(family.receiver, &builtin);
      }
    }
    return made;
  }();
  return kCatalogues.at(form == Form::Call ? 0 : 1);
}

Receiver receiver_of(const Value& inner) {
  if (inner.is(Kind::String)) return Receiver::Text;
  if (inner.is(Kind::List)) return Receiver::List;
  if (inner.is(Tag::Set)) return Receiver::Set;
  if (fields_of(inner) != nullptr || inner.is(Tag::Map)) return Receiver::Table;
  return is_number(inner) || inner.is(Kind::Bool) || inner.is(Tag::Time) ? Receiver::Scalar : Receiver::None;
}

size_t breadth(const Value& value) {
  const Value& inner = unwrapped(value);
  if (inner.is(Kind::String)) return inner.string().size();
  const List* items = items_of(inner);
  return items != nullptr ? items->size() : 1;
}

[[noreturn]] void fail_method(const Value& receiver, std::string_view name) {
  std::vector<std::string> known;
  if (const Record* fields = fields_of(receiver)) {
    for (const Member& field : *fields) known.push_back(field.key);
  }
  for (const auto& [method, overloads] : catalogue(Form::Method)) {
    for (const auto& choice : overloads.choices) {
      if (choice.first == receiver_of(unwrapped(receiver))) known.emplace_back(method);
    }
  }
  fail("{} has no method \"{}\"{}", described(receiver), name, suggestion(name, known));
}

}  // namespace

const Overloads* find_builtin(Form form, std::string_view name) {
  const auto found = catalogue(form).find(name);
  return found == catalogue(form).end() ? nullptr : &found->second;
}

std::vector<std::string> builtin_names(Form form) {
  std::vector<std::string> names;
  for (const auto& entry : catalogue(form)) names.emplace_back(entry.first);
  return names;
}

std::string count_fault(const Builtin& builtin, size_t count) {
  const std::string_view letters = builtin.parameters;
  const size_t least = std::min(letters.find_first_of("|*"), letters.size());
  const size_t most = letters.ends_with('*') ? SIZE_MAX : letters.size() - (least < letters.size() ? 1 : 0);
  if (count >= least && count <= most) return "";
  const std::string_view bound = least == most ? "" : (count < least ? "at least " : "at most ");
  return fmt::format("{} takes {}{}, not {}", builtin.name, bound, counted(count < least ? least : most, "argument"),
                     count);
}

char parameter_letter(const Builtin& builtin, size_t index) {
  const std::string_view letters = builtin.parameters;
  if (index >= letters.find('|')) ++index;
  return index < letters.size() && letters[index] != '*' ? letters[index] : 'v';
}

Call::Call(Evaluator& evaluator, const Syntax& node, Held receiver)
    : evaluator_(evaluator), node_(node), receiver_(std::move(receiver)) {
  arguments_.reserve(node.operands.size() - (node.form == Form::Method ? 1 : 0));
}

Held Call::run() {
  // Bytes have the methods of a list of numbers.
  if (unwrapped(*receiver_).is(Tag::Bytes)) receiver_ = iterated(receiver_);
  const bool regex = node_.form == Form::Method && node_.operands[0].form == Form::Regex;
  const Receiver receiver = regex ? Receiver::Regex : receiver_of(unwrapped(*receiver_));
  if (node_.builtin == nullptr) fail_method(*receiver_, node_.name);
  for (const auto& [wanted, builtin] : node_.builtin->choices) {
    if (wanted != receiver) continue;
    if (const std::string fault = count_fault(*builtin, count()); !fault.empty()) throw Error(fault);
    Held result = builtin->run(*this);
    // A list's methods pay for the items that they read, which may be few.
    if (!result.is_borrowed()) budget().scan((receiver == Receiver::List ? 0 : breadth(*receiver_)) + breadth(*result));
    return result;
  }
  fail_method(*receiver_, node_.name);
}

bool Call::has(size_t index) const { return !(*this)[index].is(Tag::Undefined); }

const Value& Call::operator[](size_t index) const {
  return index < count() ? *arguments_[index].value : undefined_value();
}

const std::string& Call::text(size_t index) const { return require_text((*this)[index]); }

const Value& Call::number(size_t index) const { return require_number((*this)[index]); }

int64_t Call::integer(size_t index, int64_t absent) const {
  if (!has(index)) return absent;
  const double value = to_double(number(index));
  return std::isnan(value) ? 0 : static_cast<int64_t>(std::clamp(value, -0x1p53, 0x1p53));
}

size_t Call::position(size_t index, size_t size, size_t absent) const {
  const auto end = static_cast<int64_t>(size);
  const int64_t place = integer(index, static_cast<int64_t>(absent));
  return std::clamp<int64_t>(place < 0 ? place + end : place, 0, end);
}

Held Call::apply(size_t index, std::span<const Value* const> arguments) {
  return evaluator_.apply(*arguments_.at(index).source, arguments);
}

Value Call::produce(size_t index, std::span<const Value* const> arguments) {
  Held result = apply(index, arguments);
  budget().keep(*result);
  return std::move(result).take();
}

}  // namespace understudy::expressions
