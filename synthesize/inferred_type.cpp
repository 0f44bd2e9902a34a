#include "synthesize/inferred_type.hpp"

#include <algorithm>

#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr size_t kMostFields = 32;
constexpr size_t kLongestTuple = 8;
constexpr int kDeepest = 6;

uint32_t bit(Kind kind) { return 1U << static_cast<unsigned>(kind); }

InferredType& only(std::vector<InferredType>& slot) { return slot.empty() ? slot.emplace_back() : slot[0]; }

}  // namespace

InferredType& InferredType::field(const std::string& name, size_t guess) {
  if (!table_.empty()) return table_[0];
  if (guess < fields_.size() && fields_[guess].name == name) return fields_[guess].type;
  if (const auto found = std::ranges::find(fields_, name, &Field::name); found != fields_.end()) return found->type;
  if (fields_.size() < kMostFields) return fields_.emplace_back(Field{name}).type;
  collapse_fields();
  return table_[0];
}

void InferredType::collapse_fields() {
  only(table_);
  for (const Field& each : std::exchange(fields_, {})) table_[0].merge(each.type);
}

void InferredType::add(const Value& value, int depth) {
  ++seen_;
  const Value& fields = value.is(Tag::Symbols)  ? value.payload()
                        : value.is(Tag::Object) ? value.payload()["fields"]
                                                : value;
  if (value.kind() < Kind::List || value.is(Tag::Int)) {
    kinds_ |= bit(value.is(Tag::Int) ? Kind::Int : value.kind());
  } else if (depth < kDeepest && value.is(Kind::List)) {
    InferredType& items = only(items_);
    for (const Value& item : value.list()) items.add(item, depth + 1);
  } else if (depth < kDeepest && fields.is(Kind::Record)) {
    ++records_;
    if (value.is(Tag::Object)) names_.insert(type_name(value));
    size_t position = 0;
    for (const auto& [key, member] : fields.record()) field(key, position++).add(member, depth + 1);
  } else if (depth < kDeepest && value.is(Tag::Tuple) && !value.payload().list().empty() &&
             value.payload().list().size() <= kLongestTuple) {
    const List& items = value.payload().list();
    tuple_.resize(std::max(tuple_.size(), items.size()));
    for (size_t i = 0; i < items.size(); ++i) tuple_[i].add(items[i], depth + 1);
  } else {
    names_.insert(type_name(value));
  }
}

void InferredType::merge(const InferredType& other) {
  seen_ += other.seen_;
  kinds_ |= other.kinds_;
  records_ += other.records_;
  names_.insert(other.names_.begin(), other.names_.end());
  if (!other.items_.empty()) only(items_).merge(other.items_[0]);
  tuple_.resize(std::max(tuple_.size(), other.tuple_.size()));
  for (size_t i = 0; i < other.tuple_.size(); ++i) tuple_[i].merge(other.tuple_[i]);
  if (!other.table_.empty()) {
    collapse_fields();
    table_[0].merge(other.table_[0]);
  }
  for (const auto& [name, type] : other.fields_) field(name, 0).merge(type);
}

std::string InferredType::text() const {
  std::vector<std::string> choices(names_.begin(), names_.end());
  for (const Value& sample : {Value(true), Value(0), Value(0.5), Value("")}) {
    if (kinds_ & bit(sample.kind())) choices.push_back(type_name(sample));
  }
  if (!items_.empty()) {
    const std::string item = items_[0].text();
    choices.push_back((item.find(" | ") == std::string::npos ? item : "(" + item + ")") + "[]");
  }
  std::vector<std::string> parts;
  for (const InferredType& item : tuple_) parts.push_back(item.text() + (item.seen_ < tuple_[0].seen_ ? "?" : ""));
  if (!parts.empty()) choices.push_back("[" + joined(std::exchange(parts, {}), ", ") + "]");
  for (const auto& [name, type] : fields_)
    parts.push_back(abridged(name, 60) + (type.seen_ < records_ ? "?: " : ": ") + type.text());
  if (!table_.empty()) parts.push_back("[string]: " + table_[0].text());
  std::ranges::sort(parts);
  if (records_ > 0) choices.push_back("{" + joined(parts, ", ") + "}");
  if (kinds_ & bit(Kind::Null)) choices.emplace_back("null");
  return joined(choices, " | ");
}

}  // namespace understudy
