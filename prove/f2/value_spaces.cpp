#include "prove/f2/value_spaces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bundles/number.hpp"
#include "bundles/text.hpp"

namespace understudy {
namespace {

constexpr uint64_t kMostWords = 2100;
constexpr int kMostOptionalFields = 6;

double texts_over(size_t characters, size_t size) {
  double count = 0;
  for (size_t length = 0; length <= size; ++length) count += std::pow(characters, length);
  return count;
}

Space wrapped(const Space& contents, const Value& like) {
  return contents.mapped([like](Value inside) { return with_contents(like, std::move(inside)); });
}

}  // namespace

ValueSpaces::ValueSpaces(const Palette& palette, const Scope& scope, size_t size, uint64_t richness)
    : palette_(palette),
      scope_(scope),
      size_(size),
      richness_(richness),
      most_words_(std::clamp(richness / 2, std::min<uint64_t>(richness, 4), kMostWords)),
      alphabet_(palette.alphabet()) {
  while (!scope.alphabet && !alphabet_.empty() &&
         texts_over(alphabet_.size(), size) > static_cast<double>(richness - most_words_))
    alphabet_.pop_back();
}

void ValueSpaces::keep(List& values, uint64_t most) {
  values_left_out_ += values.size() - std::min<uint64_t>(values.size(), most);
  values.resize(std::min<uint64_t>(values.size(), most));
}

Space ValueSpaces::stated(List values, const std::string& place) {
  if (values.empty()) return Space();
  if (!find(values_, place)) values_.push_back({place, List()});
  List& listed = find(values_, place)->list();
  const List earlier = listed;
  std::ranges::copy_if(values, std::back_inserter(listed),
                       [&](const Value& value) { return std::ranges::count(earlier, value) == 0; });
  return Space::ranked(std::move(values));
}

Space ValueSpaces::numbers(const Value& like, const Shape& shape, const std::string& place, bool alone) {
  const bool whole_range = alone && scope_.size;
  List values = palette_.numbers(like, shape, size_, whole_range);
  if (scope_.numbers.empty()) {
    keep(values, std::max<uint64_t>(richness_, whole_range ? 2 * size_ + 1 : 0));
    if (richness_ == 1 && !whole_range) values = {like};
  }
  std::ranges::stable_sort(values, {}, [](const Value& value) { return std::abs(to_double(value)); });
  return stated(std::move(values), place);
}

Space ValueSpaces::texts(const Value& like, const Shape& shape, const std::string& place) {
  List words = palette_.words(like, shape);
  if (scope_.words.empty()) keep(words, most_words_);
  const bool fixed = shape.fixed_text && !scope_.alphabet;
  const bool spelled = scope_.alphabet || (scope_.words.empty() && !alphabet_.empty() && shape.records.empty() &&
                                           (!fixed || shape.longest <= size_));
  has_text_ = true;
  std::vector<Space> spaces;
  if (spelled) {
    std::erase_if(words, [&](const Value& word) {
      const std::u32string text = *text_in(word);
      return text.size() <= size_ && text.find_first_not_of(alphabet_) == text.npos;
    });
    List characters;
    for (const char32_t c : alphabet_) {
      if (c < 256 || !like.is(Tag::Bytes)) characters.emplace_back(static_cast<int64_t>(c));
    }
    const Space each(std::vector<List>(1, characters));
    spaces.push_back(
        (fixed ? each.lists(shape.longest, shape.longest) : each.lists(0, size_)).mapped([like](const Value& points) {
          std::u32string text;
          for (const Value& point : points.list()) text += static_cast<char32_t>(point.integer());
          return with_text(like, text);
        }));
  }
  std::ranges::stable_sort(words, {}, [](const Value& word) { return text_in(word)->size(); });
  spaces.push_back(stated(std::move(words), place));
  return Space::either(std::move(spaces));
}

Space ValueSpaces::lists(const Shape& shape, const std::string& place, size_t depth) {
  if (!shape.fixed_list) {
    has_list_ = true;
    const Space items = depth < scope_.depth ? within(shape.item(0), place + "[*]", depth + 1) : Space();
    return items.lists(0, size_);
  }
  std::vector<Space> parts;
  parts.reserve(shape.longest);
  for (size_t i = 0; i < shape.longest; ++i)
    parts.push_back(within(shape.item(i), fmt::format("{}[{}]", place, i), depth));
  return Space::product(parts);
}

Space ValueSpaces::records(const Shape& shape, const std::string& place, size_t depth) {
  // The members keep the order of the first record that was seen, since a program may walk them.
  const auto first = std::ranges::find(shape.seen, Kind::Record, &Value::kind);
  const Record order = first == shape.seen.end() ? Record() : first->record();
  std::vector<const Shape*> fields;
  for (const Shape& part : shape.parts) {
    if (part.key.starts_with('.')) fields.push_back(&part);
  }
  std::ranges::stable_sort(fields, {}, [&](const Shape* field) {
    return std::ranges::find(order, field->key.substr(1), &Member::key) - order.begin();
  });
  // With so many optional keys it is a table, and has at most `size` of them.
  const bool table = std::ranges::count(fields, true, &Shape::optional) > kMostOptionalFields;
  std::vector<Space> parts;
  std::vector<Space> entries;
  for (const Shape* field : fields) {
    const Space entry =
        Space::product({Space::ranked({field->key.substr(1)}), within(*field, place + field->key, depth)});
    table && field->optional ? entries.push_back(entry) : parts.push_back(entry.lists(field->optional ? 0 : 1, 1));
  }
  if (table) parts.push_back(Space::either(std::move(entries)).lists(0, size_));
  return Space::product(parts).mapped([](Value groups) {
    Record members;
    members.reserve(groups.list().size());
    for (Value& group : groups.list()) {
      for (Value& entry : group.list()) set(members, entry.list()[0].string(), std::move(entry.list()[1]));
    }
    return members;
  });
}

Space ValueSpaces::within(const Shape& shape, const std::string& place, size_t depth, bool alone) {
  std::vector<Space> spaces;
  List others;
  for (const Value& like : types_in(shape)) {
    if (number_in(like)) {
      spaces.push_back(numbers(like, shape, place, alone));
    } else if (text_in(like)) {
      spaces.push_back(texts(like, shape, place));
    } else if (like.is(Kind::Bool)) {
      spaces.push_back(stated({false, true}, place));
    } else if (like.is(Kind::List)) {
      spaces.push_back(lists(shape, place, depth));
    } else if (like.is(Kind::Record)) {
      spaces.push_back(records(shape, place, depth));
    } else if (contents_of(like)) {
      spaces.push_back(wrapped(within(contents_shape(like, shape), place, depth), like));
    } else {
      // Another object exists only in the trace that made it.
      std::ranges::copy_if(shape.seen, std::back_inserter(others), [&](const Value& value) {
        return type_name(value) == type_name(like) && !holds(value, Tag::Ref) && !holds(value, Tag::Opaque);
      });
    }
  }
  keep(others, richness_);
  if (!others.empty()) spaces.push_back(stated(std::move(others), place));
  return Space::either(std::move(spaces));
}

Space ValueSpaces::of(const Shape& shape, const std::string& place, bool alone) {
  return within(shape, place, 0, alone);
}

Record ValueSpaces::statement() const {
  Record members;
  if (has_text_) members.push_back({"alphabet", from_code_points(alphabet_)});
  Record left_out;
  if (values_left_out_ > 0) left_out.push_back({"values", values_left_out_});
  if (has_text_ && alphabet_ != palette_.alphabet())
    left_out.push_back({"characters", palette_.alphabet().size() - alphabet_.size()});
  if (!left_out.empty()) members.push_back({"left_out", std::move(left_out)});
  members.push_back({"values", values_});
  return members;
}

}  // namespace understudy
