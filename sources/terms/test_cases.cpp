#include "sources/terms/test_cases.hpp"

#include <algorithm>

#include "bundles/text.hpp"
#include "sources/terms/assertions.hpp"

namespace understudy::terms {
namespace {

// Of one test; a product of parameters can be far greater.
constexpr size_t kMostCases = 10'000;

const Term& block_of(const Term& call) { return call[call.parts.size() - 1]; }

void append(std::vector<const Term*>& to, const Term& block) {
  for (const Term& statement : block.parts) to.push_back(&statement);
}

bool is_fixture(const Term& function) {
  return std::ranges::any_of(function.marks, [](const Term& mark) { return called(mark).ends_with("fixture"); });
}

// Whether it has metadata or options, such as `skip`, between its name and its block.
bool has_options(const Term& call) { return call.parts.size() > 3; }

// Follows a name to what the file assigns to it.
const Term& table_of(const Term& rows, const TestCase& around) {
  const Term* found = &rows;
  for (const Term* statement : around.shared) {
    if (statement->is(Form::Assign) && rows.is(Form::Name) && dotted((*statement)[0]) == rows.text)
      found = &(*statement)[1];
  }
  return *found;
}

// Each case, once for each row. With `whole`, a row is a single value.
std::vector<TestCase> multiplied(const std::vector<TestCase>& cases, const std::vector<std::string>& names,
                                 const Term& rows, bool whole) {
  std::vector<TestCase> all;
  if (!rows.is(Form::Sequence) || cases.size() * rows.parts.size() > kMostCases) return all;
  for (const Term& row : rows.parts) {
    const bool wrapped = called(row) == "pytest.param";
    const auto marks = [](const Term& part) { return part.is(Form::Keyword, "marks"); };
    if (wrapped ? std::ranges::any_of(row.parts, marks) : !whole && !row.is(Form::Sequence)) continue;
    for (TestCase one : cases) {
      for (size_t i = 0; i < names.size(); ++i) one.given[names[i]] = wrapped ? &row[i + 1] : whole ? &row : &row[i];
      all.push_back(std::move(one));
    }
  }
  return all;
}

std::vector<TestCase> parametrized(const std::vector<TestCase>& cases, const Term& mark) {
  const bool plain = mark.parts.size() == 3 || (mark.parts.size() == 4 && mark[3].is(Form::Keyword, "ids"));
  if (cases.empty() || !plain || !called(mark).ends_with("parametrize")) return {};
  const bool listed = !mark[1].value.is(Kind::String);
  std::vector<std::string> names;
  for (const std::string& name : split(listed ? "" : mark[1].value.string(), ',')) {
    if (!trimmed(name).empty()) names.emplace_back(trimmed(name));
  }
  for (const Term& name : mark[1].parts) names.push_back(name.value.is(Kind::String) ? name.value.string() : "");
  return multiplied(cases, names, table_of(mark[2], cases[0]), !listed && names.size() == 1);
}

class Finder {
 public:
  std::vector<TestCase> found;

  void scope(const Term& block, TestCase around) {
    for (const Term& statement : block.parts) {
      if (!prepare(statement, around)) return;
    }
    for (const Term& statement : block.parts) {
      if (statement.is(Form::Class) && statement.marks.empty() && !inherits_set_up(statement)) scope(statement, around);
      if (statement.is(Form::Function) && statement.text.starts_with("test")) function_test(statement, around);
      if (statement.is(Form::Call) && block_of(statement).is(Form::Function)) block_test(statement, around);
    }
  }

 private:
  static bool inherits_set_up(const Term& test_class) {
    return std::ranges::any_of(test_class.heads, [](const Term& base) {
      return !is_among(dotted(base), {"object", "TestCase", "unittest.TestCase", "unittest.IsolatedAsyncioTestCase",
                                      "Minitest.Test", "MiniTest.Test", "Test.Unit.TestCase"});
    });
  }

  // Takes in what a statement means for the tests beside it. False if they cannot be followed.
  static bool prepare(const Term& statement, TestCase& around) {
    if (statement.is(Form::Function)) return prepare_function(statement, around);
    if (statement.is(Form::Assign) && dotted(statement[0]) == "pytestmark") return false;
    if (!statement.is(Form::Call) || !block_of(statement).is(Form::Function)) {
      if (!statement.is(Form::Class) && !holds_tests(statement)) around.shared.push_back(&statement);
      return !is_among(called(statement), {"include_context", "setup"});
    }
    const std::string name = called(statement);
    const Term& block = block_of(statement);
    const bool symbol = statement[1].value.is(Tag::Symbol);
    const std::string label = symbol ? statement[1].value.payload().string() : name;
    // Ruby's `before` runs before each test, and JavaScript's once.
    const bool each = name.ends_with("beforeEach") || name == "setup" ||
                      (name == "before" && block.text == "do" && is_among(label, {"before", "each", "example"}));
    if (each) {
      append(around.steps, block);
    } else if (is_among(name, {"let", "subject"})) {
      around.given[label] = &block[block.parts.size() == 1 ? 0 : block.parts.size()];
      if (name == "subject") around.given[name] = around.given[label];
    } else if (is_among(name, {"before", "beforeAll", "test.before", "around", "let!", "subject!"})) {
      return false;
    } else if (!is_group(name) && !name.starts_with("after") && !holds_tests(statement)) {
      around.shared.push_back(&statement);
    }
    return true;
  }

  static bool prepare_function(const Term& function, TestCase& around) {
    if (is_among(function.text, {"setUp", "setup", "setup_method", "setup_function"})) {
      append(around.steps, function);
      return true;
    }
    around.shared.push_back(&function);
    if (!is_fixture(function))
      return !is_among(function.text, {"setUpClass", "setup_class", "setUpModule", "setup_module"});
    const Term& mark = function.marks[0];
    const bool plain = function.marks.size() == 1 && (!mark.is(Form::Call) || mark.parts.size() == 1);
    if (plain && function.parts.size() == 1 && function[0].is(Form::Return) && function.heads.empty()) {
      around.given[function.text] = &function[0][0];
    }
    bool automatic = false;
    for_each_term(function, [&](const Term& part) { automatic = automatic || part.is(Form::Keyword, "autouse"); });
    return !automatic;
  }

  static bool is_group(std::string_view name) {
    return is_among(name.substr(0, name.find('.')), {"describe", "context", "suite", "RSpec", "xdescribe", "xcontext"});
  }

  // Such as a loop that makes them.
  static bool holds_tests(const Term& statement) {
    bool holds = is_assertion(statement);
    for_each_term(statement, [&](const Term& part) {
      const std::string name = part.is(Form::Call) ? called(part) : "";
      holds = holds || is_among(name.substr(0, name.find('.')), {"it", "test", "specify", "example", "xit", "xtest"});
    });
    return holds;
  }

  void function_test(const Term& function, const TestCase& around) {
    std::vector<TestCase> cases{around};
    for (const Term& mark : function.marks) {
      if (called(mark) != "pytest.mark.asyncio") cases = parametrized(cases, mark);
    }
    for (TestCase& one : cases) {
      const auto known = [&](const Term& parameter) {
        return parameter.text == "self" || one.given.contains(parameter.text);
      };
      if (std::ranges::all_of(function.heads, known)) add(std::move(one), function);
    }
  }

  void block_test(const Term& call, TestCase around) {
    const std::string name = called(call);
    const Term& block = block_of(call);
    if (has_options(call)) return;
    if (is_among(name, {"describe", "context", "suite", "RSpec.describe"})) {
      if (!dotted(call[1]).empty()) around.given["described_class"] = &call[1];
      scope(block, std::move(around));
    } else if (is_among(name, {"it", "test", "specify", "example"})) {
      add(std::move(around), block);
    } else if (call[0].is(Form::Call) && is_among(called(call[0]), {"it.each", "test.each"})) {
      std::vector<std::string> names;
      names.reserve(block.heads.size());
      for (const Term& parameter : block.heads) names.push_back(parameter.text);
      const Term& rows = table_of(call[0][1], around);
      const bool whole = !std::ranges::all_of(rows.parts, [](const Term& row) { return row.is(Form::Sequence); });
      for (TestCase& one : multiplied({around}, names, rows, whole)) add(std::move(one), block);
    }
  }

  void add(TestCase test, const Term& body) {
    append(test.steps, body);
    found.push_back(std::move(test));
  }
};

}  // namespace

std::vector<TestCase> test_cases(const Term& file) {
  Finder finder;
  finder.scope(file, {});
  TestCase& script = finder.found.emplace_back();
  for (const Term& statement : file.parts) {
    (script.steps.empty() && !is_assertion(statement) ? script.shared : script.steps).push_back(&statement);
  }
  return std::move(finder.found);
}

}  // namespace understudy::terms
