#include "sources/terms/assertions.hpp"

namespace understudy::terms {
namespace {

using Found = std::optional<Assertion>;

Term constant(Value value) { return {.form = Form::Literal, .value = std::move(value)}; }

Assertion truth(const Term& actual, bool wanted) { return {"truthy", actual, constant(wanted)}; }

// Of several statements, nothing says which one raises.
Found raising(const Term& block, const Term& error) {
  if (block.parts.size() != 1 || (!block.is(Form::Function) && !block.is(Form::With))) return std::nullopt;
  return Assertion{"raises", block[0].is(Form::Return) ? block[0][0] : block[0], error};
}

Assertion condition(const Term& test, bool wanted, const Dialect& dialect) {
  if (test.is(Form::Operator, "not")) return condition(test[0], !wanted, dialect);
  if (wanted && test.is(Form::Operator, "is")) return {"exact", test[0], test[1]};
  // It takes -0 for 0.
  if (wanted && test.is(Form::Operator, "===") && dialect.has_undefined) return {"equal", test[0], test[1]};
  if (wanted && test.is(Form::Operator, "==")) return {dialect.equality, test[0], test[1]};
  return truth(test, wanted);
}

// `expect(x)` in `expect(x).resolves.toBe(1)`.
const Term& expectation_of(const Term& call) {
  const Term* part = &call[0];
  while (part->is(Form::Member)) part = &(*part)[0];
  static const Term none;
  return part->is(Form::Call) && is_among(called(*part), {"expect", "_"}) ? *part : none;
}

Term keywords_as_hash(const Term& call) {
  Term hash{Form::Table};
  for (size_t i = 1; i < call.parts.size(); ++i) {
    hash.parts.push_back(call[i].is(Form::Keyword) ? constant({Tag::Symbol, call[i].text}) : Term());
    hash.parts.push_back(call[i][0]);
  }
  return hash;
}

Found rspec(const Term& actual, const Term& matcher, bool wanted) {
  const std::string name = called(matcher);
  const size_t count = matcher.is(Form::Call) ? matcher.parts.size() - 1 : 0;
  if (is_among(name, {"be_truthy", "be_falsey", "be_falsy"})) return truth(actual, wanted == (name == "be_truthy"));
  if (!wanted) return std::nullopt;
  if (name == "be_nil") return Assertion{"exact", actual, constant({})};
  if (name == "eq" && matcher[1].is(Form::Keyword)) return Assertion{"equal", actual, keywords_as_hash(matcher)};
  if (is_among(name, {"eq", "eql", "be", "equal"}) && count == 1) {
    // `eql?` holds for a hash's or an array's subclass, and for a string in another encoding.
    const bool exact = name != "eq" && matcher[1].is(Form::Literal) && !matcher[1].value.is(Kind::String);
    return Assertion{exact ? "exact" : "equal", actual, matcher[1]};
  }
  if (!is_among(name, {"raise_error", "raise_exception"})) return std::nullopt;
  Found found = raising(actual, matcher[1]);
  const Value& last = matcher[count].value;
  if (found && last.is(Kind::String)) found->message = last.string();
  return found;
}

Found expectation(const Term& call) {
  const Term& actual = expectation_of(call)[1];
  const std::string& name = call[0].text;
  const Term& before = call[0][0];
  const bool rejects = before.is(Form::Member, "rejects");
  if (before.is(Form::Member) && (before[0].is(Form::Member) || (!rejects && before.text != "resolves")))
    return std::nullopt;
  if (is_among(name, {"toThrow", "toThrowError", "must_raise"})) {
    return rejects && actual.is(Form::Call) ? Assertion{"raises", actual, call[1]} : raising(actual, call[1]);
  }
  if (rejects) return std::nullopt;
  if (is_among(name, {"to", "not_to", "to_not"})) return rspec(actual, call[1], name == "to");
  if (is_among(name, {"toBe", "toStrictEqual"})) return Assertion{"exact", actual, call[1]};
  if (is_among(name, {"toEqual", "must_equal"}))
    return Assertion{name == "toEqual" ? "fields" : "equal", actual, call[1]};
  if (is_among(name, {"toBeNull", "must_be_nil"})) return Assertion{"exact", actual, constant({})};
  if (name == "toBeUndefined") return Assertion{"exact", actual, constant({Tag::Undefined, {}})};
  return is_among(name, {"toBeTruthy", "toBeFalsy"}) ? Found(truth(actual, name == "toBeTruthy")) : std::nullopt;
}

Found node_throws(const Term& call) {
  Found found = call[1].is(Form::Call) && call[0].text == "rejects" ? Assertion{"raises", call[1], call[2]}
                                                                    : raising(call[1], call[2]);
  for (size_t i = 0; found && call[2].is(Form::Table) && i < call[2].parts.size(); i += 2) {
    const Value& value = call[2][i + 1].value;
    if (!value.is(Kind::String)) continue;
    if (call[2][i].value == "message") found->message = value.string();
    if (call[2][i].value == "name") found->expected = {Form::Name, value.string()};
  }
  return found;
}

Found xunit(const Term& call, const std::string& callee, const Dialect& dialect) {
  const std::string_view name = std::string_view(callee).substr(callee.rfind('.') + 1);
  const bool strict = callee.find("/strict") != std::string::npos || callee.find(".strict.") != std::string::npos;
  if (is_among(name, {"assertEqual", "assertEquals", "assertListEqual", "assertDictEqual", "assertTupleEqual",
                      "assertSetEqual", "assert_equal"})) {
    return Assertion{dialect.equality, call[1], call[2]};
  }
  if (is_among(name, {"assertIs", "assert_same", "strictEqual", "deepStrictEqual"}))
    return Assertion{"exact", call[1], call[2]};
  if (is_among(name, {"equal", "deepEqual"})) return Assertion{strict ? "exact" : "coerced", call[1], call[2]};
  if (is_among(name, {"assertIsNone", "assert_nil"})) return Assertion{"exact", call[1], constant({})};
  if (is_among(name, {"assertTrue", "assert", "ok", "node:assert", "assert/strict", "node:assert/strict"})) {
    return condition(call[1], true, dialect);
  }
  if (is_among(name, {"assertFalse", "refute"})) return condition(call[1], false, dialect);
  if (is_among(name, {"throws", "rejects"})) return node_throws(call);
  // With several classes, any of them will do.
  if (is_among(name, {"assert_raises", "assert_raise"}))
    return raising(call.parts.back(), call.parts.size() == 3 ? call[1] : Term());
  if (!is_among(name, {"assertRaises", "raises"}) || call.parts.size() < 3) return std::nullopt;
  if (call[2].is(Form::Function)) return raising(call[2], call[1]);
  return Assertion{"raises", {Form::Call, "", {call.parts.begin() + 2, call.parts.end()}}, call[1]};
}

bool expects_error(const Term& context) {
  return context.is(Form::Call) && (called(context) == "pytest.raises" || called(context) == "raises" ||
                                    context[0].text.starts_with("assertRaises"));
}

}  // namespace

bool is_assertion(const Term& statement) {
  if (statement.is(Form::With)) return statement.heads.size() == 1 && expects_error(statement.heads[0]);
  if (!statement.is(Form::Call)) return statement.is(Form::Assert);
  if (expects_error(statement)) return statement.parts.size() > 2 && !statement[2].is(Form::Keyword);
  const std::string name = "." + called(statement);
  // RSpec's `expect(x).to receive(:y)` is a mock.
  bool mocks = false;
  for_each_term(statement[1],
                [&](const Term& part) { mocks = mocks || (part.is(Form::Name) && part.text.starts_with("receive")); });
  return name.find(".assert") != std::string::npos || name.starts_with(".refute") ||
         is_among(name, {".equal", ".deepEqual", ".strictEqual", ".deepStrictEqual", ".ok", ".throws", ".rejects"}) ||
         (expectation_of(statement).is(Form::Call) && !mocks);
}

std::optional<Assertion> assertion_in(const Term& statement, const std::string& callee, const Dialect& dialect) {
  if (statement.is(Form::Assert)) return condition(statement[0], true, dialect);
  if (statement.is(Form::With)) return raising(statement, statement.heads[0][1]);
  return expectation_of(statement).is(Form::Call) ? expectation(statement) : xunit(statement, callee, dialect);
}

}  // namespace understudy::terms
