#include <algorithm>
#include <cmath>

#include "bundles/text.hpp"
#include "search/invent/calendar.hpp"
#include "search/invent/columns.hpp"
#include "search/invent/mutator.hpp"

namespace understudy {
namespace {

void change_case(std::u32string& text, size_t start, size_t end, Random& random) {
  const size_t way = random.below(3);
  for (size_t i = start; i < end; ++i) {
    if (is_letter(text[i])) text[i] = way == 0 || (way == 1 && i == start) ? text[i] & ~0x20U : text[i] | 0x20U;
  }
}

int sort_of(std::u32string_view run) { return is_digit(run[0]) ? 0 : is_letter(run[0]) ? 1 : 2; }

}  // namespace

std::vector<std::u32string_view> chunks_of(std::u32string_view text) {
  const auto inside = [&](size_t i) {
    const bool joins = i > 0 && i + 1 < text.size() && std::u32string_view(U".-_:/+@").find(text[i]) != text.npos;
    return is_alphanumeric(text[i]) || (joins && is_alphanumeric(text[i - 1]) && is_alphanumeric(text[i + 1]));
  };
  std::vector<std::u32string_view> chunks;
  for (size_t start = 0, end = 1; start < text.size(); start = end++) {
    while (end < text.size() && inside(end) == inside(start) && (text[end] == ' ') == (text[start] == ' ')) ++end;
    chunks.push_back(text.substr(start, end - start));
  }
  return chunks;
}

void Mutator::edit_gently(std::u32string& text, const Shape& shape) {
  const size_t way = random_.below(100);
  if ((way < 50 && edit_date_in(text)) || (way < 35 && edit_number_in(text, shape.fixed_text))) return;
  const std::u32string other = random_.chance(45) && !texts_.empty()              ? random_.pick(texts_)
                               : random_.chance(50) && !dictionary_.words.empty() ? random_.pick(dictionary_.words)
                                                                                  : seen_text(shape);
  if (text.empty() || other.empty() || way >= 94) return void(text = other);
  const bool by_chunk = random_.chance(60);
  const std::vector<std::u32string_view> own = by_chunk ? chunks_of(text) : tokens_of(text);
  std::vector<std::u32string_view> theirs = by_chunk ? chunks_of(other) : tokens_of(other);
  const std::u32string_view part = random_.pick(own);
  const size_t at = part.data() - text.data();
  if (way >= 84) {
    // One takes over how the other starts or ends.
    const size_t cut = random_.pick(theirs).data() - other.data();
    text = random_.chance(50) ? text.substr(0, at + (random_.chance(50) ? part.size() : 0)) + other.substr(cut)
                              : other.substr(0, cut) + text.substr(at);
  } else if (way >= 78) {
    const size_t gap = text.find_first_of(U" ,;\n");
    text += (gap == text.npos ? U' ' : text[gap]) + (random_.chance(50) ? text : seen_text(shape));
  } else if (way >= 74) {
    text.erase(at, part.size());
  } else if (!dictionary_.signs.empty() && random_.chance(sort_of(part) == 2 ? 60 : 10)) {
    text.replace(at, sort_of(part) == 2 ? part.size() : 0, random_.pick(dictionary_.signs));
  } else {
    std::erase_if(theirs, [&](std::u32string_view run) {
      return by_chunk ? (sort_of(run) == 2) != (sort_of(part) == 2) : sort_of(run) != sort_of(part);
    });
    if (!theirs.empty()) text.replace(at, part.size(), random_.pick(theirs));
  }
}

std::u32string Mutator::seen_text(const Shape& shape) { return text_in(random_.pick(shape.seen)).value_or(U""); }

std::u32string Mutator::piece(const Shape& shape) {
  const size_t way = random_.below(100);
  if (way < 5 && !dictionary_.signs.empty()) return random_.pick(dictionary_.signs);
  if (way < 20 && !dictionary_.marks.empty()) return {random_.pick(dictionary_.marks)};
  if (way >= 20 && way < 38 && !dictionary_.words.empty()) return random_.pick(dictionary_.words);
  if (way >= 38 && way < 40 && !dictionary_.phrases.empty()) return random_.pick(dictionary_.phrases);
  if (way >= 40 && way < 43 && !dictionary_.foreign.empty()) return {random_.pick(dictionary_.foreign)};
  if (way >= 43 && way < 48 && !texts_.empty()) return random_.pick(texts_);
  if (way >= 48 && way < 55) return random_.pick(std::array{U" ", U" ", U"\n", U"\t", U"\r\n"});
  if (way >= 55 && way < 67) return {random_.pick(kTellingCharacters)};
  if (way >= 67 && way < 73) return {random_.pick(std::u32string_view(U"aabxzBZ0019"))};
  if (way >= 73 && way < 76)
    return code_points(std::to_string(std::llround(std::min(std::abs(telling_number(1, 1000)), 1e6))));
  const std::u32string text = seen_text(shape);
  return text.empty() ? U"a" : std::u32string(random_.pick(tokens_of(text)));
}

bool Mutator::edit_number_in(std::u32string& text, bool keep_width) {
  std::vector<std::u32string_view> runs = tokens_of(text);
  std::erase_if(runs, [](std::u32string_view token) { return !is_digit(token[0]); });
  if (runs.empty()) return false;
  const std::u32string_view run = random_.pick(runs);
  const size_t at = run.data() - text.data();
  if (run.size() > 9 || random_.chance(15)) {
    text[at + random_.below(run.size())] = U'0' + random_.below(10);
    return true;
  }
  const double old = std::stod(from_code_points(run));
  const Shape like{.largest = std::max(old, 1.0)};
  const double number =
      old < 10 && random_.chance(50) ? old + static_cast<double>(random_.between(-2, 1)) : number_near(old, like, true);
  std::u32string digits = code_points(std::to_string(std::llround(std::abs(number))));
  if (keep_width || (run.size() > digits.size() && random_.chance(run[0] == '0' ? 80 : 30))) {
    digits.insert(0, run.size(), U'0').erase(0, digits.size() - run.size());
  } else if (random_.chance(5)) {
    digits.insert(0, U"0");
  }
  text.replace(at, run.size(), digits);
  return true;
}

bool Mutator::edit_date_in(std::u32string& text) {
  const std::optional<DateInText> date = find_date(text);
  if (!date) return false;
  if (random_.chance(40) && vary_time_of_day(text, date->at, random_)) return true;
  const bool related = !days_.empty() && random_.chance(40);
  const double apart = std::clamp(telling_number(0, 400), -4000.0, 4000.0) * (random_.chance(50) ? 1 : -1);
  write_date(text, date->at, related ? random_.pick(days_) + std::llround(apart) : telling_day(date->day, random_));
  return true;
}

void Mutator::edit_token(std::u32string& text, const Shape& shape) {
  const std::vector<std::u32string_view> tokens = tokens_of(text);
  const size_t first = random_.below(tokens.size());
  const size_t last = std::min(tokens.size() - 1, first + (random_.chance(60) ? 0 : random_.below(4)));
  const size_t start = tokens[first].data() - text.data();
  const size_t end = tokens[last].data() + tokens[last].size() - text.data();
  const size_t elsewhere = random_.pick(tokens).data() - text.data();
  const std::u32string part = text.substr(start, end - start);
  switch (random_.below(12)) {
    case 0:
    case 1: text.erase(start, part.size()); break;
    case 2:
    case 3:
    case 4: text.replace(start, part.size(), piece(shape)); break;
    case 5: text.insert(start, part); break;
    case 6: text.insert(elsewhere, part); break;
    case 7: change_case(text, start, end, random_); break;
    case 8: {
      const std::u32string around = piece(shape);
      const size_t opener = std::u32string_view(U"([{<").find(around);
      text.insert(end, around.size() == 1 && opener < 4 ? std::u32string(1, U")]}>"[opener]) : around)
          .insert(start, around);
      break;
    }
    case 9: text = part; break;
    default: text.insert(random_.chance(50) ? start : end, piece(shape));
  }
}

void Mutator::edit_text(std::u32string& text, const Shape& shape) {
  const size_t way = random_.below(100);
  const size_t at = random_.below(text.size() + 1);
  if (way < 40 && edit_date_in(text)) return;
  if (way < 18 && edit_number_in(text, shape.fixed_text)) return;
  if (way < 50 && !text.empty()) return edit_token(text, shape);
  if ((way == 57 || way == 89 || (way >= 94 && way < 98)) && !dictionary_.marks.empty()) {
    // A few of the source's own marks, in any order, make up its constructs.
    const std::u32string alphabet{random_.pick(dictionary_.marks), random_.pick(dictionary_.marks),
                                  random_.pick(dictionary_.marks), U'a'};
    if (way > 57) text.clear();
    for (size_t count = 2 + random_.below(way > 57 ? 5 : 2); count > 0; --count)
      text.insert(std::min(at, text.size()), 1, random_.pick(alphabet));
  } else if (way < 58) {
    text.insert(at, piece(shape) + (random_.chance(30) ? piece(shape) : U""));
  } else if (way < 66) {
    text.insert(random_.chance(50) ? 0 : text.size(), piece(shape));
  } else if (way < 71) {
    text.replace(at, 1, piece(shape));
  } else if (way < 74) {
    text.erase(at, random_.chance(50) ? 1 : text.size());
  } else if (way < 77) {
    change_case(text, 0, text.size(), random_);
  } else if (way < 83) {
    const std::u32string other = seen_text(shape);
    text = random_.chance(50) ? text.substr(0, at) + other.substr(random_.below(other.size() + 1))
                              : text + (random_.chance(70) ? piece(shape) : U"") + other;
  } else if (way < 90) {
    text = !texts_.empty() && random_.chance(30)              ? random_.pick(texts_)
           : !dictionary_.words.empty() && random_.chance(80) ? random_.pick(dictionary_.words)
                                                              : seen_text(shape);
  } else if (way < 98) {
    text.clear();
    for (size_t count = random_.below(6); count > 0; --count) text += piece(shape);
  } else {
    const auto size = static_cast<size_t>(std::clamp<double>(telling_number(1, 80), 0, kLongestText));
    const std::u32string filler = text.empty() || random_.chance(50) ? U"a" : text;
    while (text.size() < size) text += filler;
    text.resize(size);
  }
}

void Mutator::sprinkle(Value& value, const Shape& shape) {
  std::optional<std::u32string> text = value.is(Kind::String) ? text_in(value) : std::nullopt;
  if (!text || shape.fixed_text || !shape.records.empty() || text->size() + 4 > kLongestText) return;
  if (random_.chance(40)) text->resize(random_.below(text->size() + 1));
  const std::u32string_view characters = random_.chance(50) ? kTellingCharacters : U" \t\n\r\ré中😀";
  for (size_t count = 1 + random_.below(4); count > 0; --count)
    text->insert(random_.below(text->size() + 1), 1, random_.pick(characters));
  value = with_text(value, *text);
}

void Mutator::mutate_text(std::u32string& text, const Shape& shape) {
  if (!shape.records.empty()) {
    const bool one_line = text.find(U'\n') == text.npos && !text.empty();
    return vary_records(text, shape.records, shape.fixed_text || one_line, dictionary_, random_);
  }
  const size_t most = std::max(kLongestText >> std::min(reined_, 4), 2 * shape.longest);
  for (int tries = 0; tries < 12; ++tries) {
    std::u32string edited = text;
    gentle ? edit_gently(edited, shape) : edit_text(edited, shape);
    if (edited == text || (shape.fixed_text ? edited.size() != text.size() : edited.size() > most)) continue;
    text = std::move(edited);
    return;
  }
}

}  // namespace understudy
