// The pool of terms, and the rewriting of Booleans and strings.
#include "prove/smt/term.hpp"

#include <algorithm>
#include <unordered_set>

#include "bundles/number.hpp"
#include "bundles/text.hpp"
#include "prove/smt/compute.hpp"
#include "prove/smt/floats.hpp"

namespace understudy::smt {
namespace {

constexpr size_t kMaxTerms = 1'500'000;
constexpr uint32_t kMaxHeight = 3000;
constexpr int kFewChoices = 64, kDigitsCounted = 10;

thread_local Pool* current = nullptr;

size_t hash_of(const Node& node) {
  size_t hash = std::hash<std::string>()(node.name) * 31 + static_cast<size_t>(node.op);
  for (const Term operand : node.operands) hash = hash * 1'000'003 + operand->id;
  if (node.value.is(Kind::String)) return hash ^ std::hash<std::string>()(node.value.string());
  return is_number(node.value) ? hash ^ std::hash<double>()(to_double(node.value)) : hash;
}

bool is_among_few(Term term, int& left) {
  if (term.is(Op::If)) return --left > 0 && is_among_few(term[1], left) && is_among_few(term[2], left);
  return term.is(Op::Constant);
}

bool is_empty_string(Term term) { return term.is(Op::Constant) && term->value.string().empty(); }

Term concatenated(Term a, Term b) {
  if (is_empty_string(a)) return b;
  if (is_empty_string(b)) return a;
  if (b.is(Op::Concat)) return concatenated(concatenated(a, b[0]), b[1]);
  if (a.is(Op::Concat) && a[1].is(Op::Constant) && b.is(Op::Constant)) return concatenated(a[0], concatenated(a[1], b));
  return raw(Op::Concat, Sort::String, {a, b});
}

// The unit of a string that plainly has just one.
Term sole_unit(Term text) {
  if (text.is(Op::FromUnit)) return text[0];
  const bool is_one =
      (text.is(Op::Slice) || text.is(Op::Constant)) && string_operation(Op::Length, {text}) == integer(1);
  return is_one ? string_operation(Op::At, {text, integer(0)}) : Term();
}

Term length_of_decimal(Term text) {
  const Term number = text[0], size = pick(number < integer(0), -number, number);
  Term digits = raw(Op::Length, Sort::Int, {text}, kLengths);
  for (int count = kDigitsCounted; count > 0; --count) {
    const Term own = pick(number < integer(0), integer(count + 1), integer(count));
    digits = pick(size < power(integer(10), integer(count)), own, digits);
  }
  return digits;
}

}  // namespace

Pool::Pool() : outer_(std::exchange(current, this)) {}
Pool::~Pool() { current = outer_; }

Term Pool::intern(Node node) {
  const size_t hash = hash_of(node);
  for (auto [at, end] = current->by_hash_.equal_range(hash); at != end; ++at) {
    const Node& old = *at->second;
    if (old.op == node.op && old.sort == node.sort && old.operands == node.operands && old.value == node.value &&
        old.name == node.name && old.range == node.range) {
      return Term(&old);
    }
  }
  for (const Term operand : node.operands) node.height = std::max(node.height, operand->height + 1);
  if (node.height > kMaxHeight || current->nodes_.size() > kMaxTerms) throw TooLarge("so large a formula");
  node.id = current->nodes_.size();
  return Term(current->by_hash_.emplace(hash, &current->nodes_.emplace_back(std::move(node)))->second);
}

std::string Pool::fresh(std::string_view name) { return std::string(name) + "!" + std::to_string(++current->names_); }

Term raw(Op op, Sort sort, Terms operands, Range range, std::string name) {
  Node node{.op = op, .sort = sort, .operands = std::move(operands), .name = std::move(name), .range = range};
  const bool folds = op != Op::Input && op != Op::Fraction && (op != Op::Apply || is_exactly_known(node));
  if (folds && std::ranges::all_of(node.operands, [](Term operand) { return operand.is(Op::Constant); })) {
    List values;
    for (const Term operand : node.operands) values.push_back(operand->value);
    return constant(sort, compute(node, values));
  }
  std::vector<Range> ranges;
  for (const Term operand : node.operands) ranges.push_back(operand->range);
  node.range = range_from(node, ranges);
  if (sort == Sort::Int && node.range.low == node.range.high) return integer_at(node.range.low);
  return Pool::intern(std::move(node));
}

Terms subterms(const Terms& roots) {
  Terms found;
  std::unordered_set<uint32_t> seen;
  for (Terms open = roots; !open.empty();) {
    const Term term = open.back();
    open.pop_back();
    if (!seen.insert(term->id).second) continue;
    found.push_back(term);
    open.insert(open.end(), term->operands.begin(), term->operands.end());
  }
  std::ranges::sort(found, {}, [](Term term) { return term->id; });
  return found;
}

Term constant(Sort sort, Value value) {
  Node node{.op = Op::Constant, .sort = sort, .value = std::move(value)};
  node.range = range_from(node, {});
  return Pool::intern(std::move(node));
}

Term truth(bool value) { return constant(Sort::Bool, value); }
Term integer(int64_t value) { return constant(Sort::Int, value); }
Term integer_at(long double value) { return constant(Sort::Int, whole_value(value)); }

Term zero_of(Sort sort) {
  if (sort == Sort::Ratio) return fraction(integer(0), integer(1));
  return constant(sort, sort == Sort::Bool     ? Value(false)
                        : sort == Sort::Int    ? Value(0)
                        : sort == Sort::String ? Value("")
                                               : 0.0);
}

Term input(std::string name, Sort sort, Range range, Terms arguments) {
  return raw(Op::Input, sort, std::move(arguments), range, std::move(name));
}

Term apply(std::string name, Sort sort, Terms arguments, Range range) {
  range.nan = is_float(sort);
  return raw(Op::Apply, sort, std::move(arguments), range, std::move(name));
}

Term operator!(Term a) { return a.is(Op::Not) ? a[0] : raw(Op::Not, Sort::Bool, {a}); }

Term operator&&(Term a, Term b) {
  if (a.is_true() || b.is_false() || a == b) return b;
  if (b.is_true() || a.is_false()) return a;
  if ((a.is(Op::Not) && a[0] == b) || (b.is(Op::Not) && b[0] == a)) return truth(false);
  return a->id < b->id ? raw(Op::And, Sort::Bool, {a, b}) : raw(Op::And, Sort::Bool, {b, a});
}

Term all_of(const Terms& terms) {
  // In halves, to keep it shallow.
  if (terms.size() < 2) return terms.empty() ? truth(true) : terms[0];
  const auto middle = terms.begin() + terms.size() / 2;
  const Term first = all_of({terms.begin(), middle});
  return first && all_of({middle, terms.end()});
}

Term any_of(const Terms& terms) {
  Terms negated;
  for (const Term term : terms) negated.push_back(!term);
  return !all_of(negated);
}

Term pick(Term condition, Term a, Term b) {
  if (condition.is(Op::Not)) return pick(condition[0], b, a);
  if (a.is(Op::If) && a[0] == condition) a = a[1];
  if (b.is(Op::If) && b[0] == condition) b = b[2];
  if (condition.is_true() || a == b) return a;
  if (condition.is_false()) return b;
  if (a.is(Sort::Bool)) {
    if (a.is_true() || a == condition) return condition || b;
    if (b.is_false() || b == condition) return condition && a;
    if (a.is_false()) return !condition && b;
    if (b.is_true()) return !condition || a;
  }
  if (const Term merged = is_real(a->sort) ? pick_exact(condition, a, b) : Term(); merged.exists()) return merged;
  return raw(Op::If, a->sort, {condition, a, b});
}

bool is_choice_of_constants(Term term) {
  int left = kFewChoices;
  return is_among_few(term, left);
}

Term same(Term a, Term b) {
  if (a == b) return truth(true);
  if (a.is(Op::Constant) || (!b.is(Op::Constant) && a->id > b->id)) std::swap(a, b);
  if (a.is(Sort::Bool) && b.is(Op::Constant)) return b.is_true() ? a : !a;
  if (a.is(Sort::Int) && (a->range.high < b->range.low || b->range.high < a->range.low)) return truth(false);
  if (a.is(Sort::String) && sole_unit(a).exists() && sole_unit(b).exists()) return same(sole_unit(a), sole_unit(b));
  if (a.is(Op::IndexOf) && a[2] == integer(0) && b == integer(0)) return string_operation(Op::StartsWith, {a[0], a[1]});
  if (const Term exact = same_exact(a, b); exact.exists()) return exact;
  if (a.is(Op::If) && is_choice_of_constants(a) &&
      (b.is(Op::Constant) || (b.is(Sort::String) && is_choice_of_constants(b)))) {
    const Term first = same(a[1], b);
    return pick(a[0], first, same(a[2], b));
  }
  if (a.is(Op::If) && b.is(Op::If) && a[0] == b[0] && (a[1] == b[1] || a[2] == b[2])) {
    const Term first = same(a[1], b[1]);
    return pick(a[0], first, same(a[2], b[2]));
  }
  return raw(Op::Same, Sort::Bool, {a, b});
}

Term string_operation(Op op, Terms operands, char32_t most) {
  const Term text = operands[0];
  if (op != Op::FromUnit && text.is(Op::If) && is_choice_of_constants(text) &&
      std::all_of(operands.begin() + 1, operands.end(), [](Term each) { return each.is(Op::Constant); })) {
    operands[0] = text[1];
    const Term first = string_operation(op, operands, most);
    operands[0] = text[2];
    return pick(text[0], first, string_operation(op, operands, most));
  }
  if (op == Op::Contains && text.is(Op::Constant) && sole_unit(operands[1]).exists()) {
    Terms cases;
    for (const char32_t unit : code_points(text->value.string()))
      cases.push_back(same(sole_unit(operands[1]), integer(unit)));
    return any_of(cases);
  }
  switch (op) {
    case Op::Length:
      if (text.is(Op::Slice) && text[1] + integer(1) == text[2]) return integer(1);
      if (text.is(Op::Slice)) return promise(text[2] - text[1], kLengths);
      if (text.is(Op::FromUnit)) return integer(1);
      if (text.is(Op::Concat) && text->height < kFewChoices) {
        const Term first = string_operation(op, {text[0]});
        return promise(first + string_operation(op, {text[1]}), kLengths);
      }
      if (text->name == "exact.decimal") return length_of_decimal(text);
      return raw(op, Sort::Int, operands, kLengths);
    case Op::Concat: return concatenated(text, operands[1]);
    case Op::At:
      if (text.is(Op::Slice)) return string_operation(op, {text[0], text[1] + operands[1]}, most);
      return raw(op, Sort::Int, operands, {0, static_cast<long double>(most)});
    case Op::IndexOf: return raw(op, Sort::Int, operands, {-1, kLengths.high});
    case Op::Slice:
    case Op::FromUnit: return raw(op, Sort::String, operands);
    default: return raw(op, Sort::Bool, operands);
  }
}

}  // namespace understudy::smt
