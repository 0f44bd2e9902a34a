#include "reports/regression/regression.hpp"

#include <algorithm>
#include <cctype>

#include "bundles/error.hpp"
#include "bundles/files.hpp"
#include "bundles/json.hpp"
#include "bundles/number.hpp"
#include "bundles/rules.hpp"
#include "bundles/tags.hpp"
#include "bundles/text.hpp"
#include "reports/regression/dialect.hpp"
#include "reports/reproduction.hpp"

namespace understudy {
namespace {

constexpr std::string_view kMark = "Written by understudy.";

bool is_module(const fs::path& file) {
  if (file.extension() != ".js") return file.extension() != ".cjs";
  for (fs::path folder = fs::absolute(file).parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / "package.json"))
      return parse_json(trimmed(read_file(folder / "package.json")))["type"] == "module";
  }
  return false;
}

bool loads(const Dialect& dialect, const fs::path& file) {
  return std::ranges::count(dialect.extensions, file.extension().string()) > 0;
}

Dialect dialect_for(const fs::path& file) {
  for (const Dialect& dialect : {python_dialect(), ruby_dialect()}) {
    if (loads(dialect, file)) return dialect;
  }
  if (loads(javascript_dialect(false), file)) return javascript_dialect(is_module(file));
  fail("--counterexample-out: {} is no .jsonl, .py, .rb, .js or .ts file", shown(file));
}

// The statements of one test.
class TestBody {
 public:
  TestBody(const Dialect& dialect, const Difference& difference, const Reproduction& how)
      : dialect_(dialect), difference_(difference), how_(how), strict_(how.same_language && !how.result) {
    if (!how.obstacle.empty()) throw Error(how.obstacle);
    if (find(how.expected, "calls") || difference.replacement.find("calls")) fail("it calls an external or a callback");
    for (const Call& call : how.calls) add_call(call, &call == &how.calls.back());
    if (const Value* args = find(how.expected, "args")) assign("args", expected(*args));
    if (const Value* kwargs = find(how.expected, "kwargs")) assign("kwargs", expected(*kwargs));
    const Value* contract = find(how.expected, "contract");
    contract ? expect_contract(contract->string()) : expect_observation();
  }

  std::vector<std::string> lines;

 private:
  void state(const std::string& call) { lines.push_back(dialect_.spell("statement", {call})); }
  void assign(const std::string& name, const std::string& value) {
    lines.push_back(dialect_.spell("assign", {name, value}));
  }

  // The support code sees an object as its fields, and an iterator as its items.
  std::string expected(const Value& value) const {
    if (holds(value, Tag::Ref)) fail("it returns another object of a subject");
    const Value plain = rewritten(value, [](const Value& part) {
      return part.is(Tag::Object)     ? part.payload()["fields"]
             : part.is(Tag::Iterator) ? part.payload()
             : part.is(Tag::Typed)    ? part.payload().list()[1]
                                      : part;
    });
    return dialect_.literal(strict_ ? plain : for_audience(plain, Audience::OtherLanguage, {}));
  }

  std::string owner_of(const Call& call) const {
    return call.on && call.op != kNew ? fmt::format("[object{}]", *call.on)
                                      : fmt::format("target({})", dialect_.literal(call.subject));
  }

  void add_call(const Call& call, bool last) {
    if (!call.answers.empty()) fail("it calls an external or a callback");
    if (!call.reads.empty()) fail("it reads the clock or random numbers");
    const std::string made = dialect_.spell(
        "observe",
        {joined({owner_of(call), dialect_.literal(call.op), dialect_.literal(call.args), dialect_.literal(call.kwargs)},
                ", ")});
    const int64_t object = call.op == kNew ? call.on.value_or(1) : call.binds.size() == 1 ? call.binds[0].integer() : 0;
    if (last) return assign("seen", made);
    object != 0 ? assign(fmt::format("object{}", object), fmt::format("returned({})", made)) : state(made);
  }

  void add_result() {
    assign("result", "returned(seen)");
    if (how_.result) assign("mapped", dialect_.expression(*how_.result));
  }

  void expect_error(const Value& type, const Value& message) {
    const Value types = how_.errors.empty() ? Value(List(1, type)) : Value::from_strings(how_.errors);
    state(fmt::format("raised(seen, {}, {})", dialect_.literal(types),
                      dialect_.literal(how_.errors.empty() && !how_.loosened ? message : Value())));
  }

  void expect_contract(const std::string& text) {
    if (text == "returns or raises") return;
    if (text.starts_with("raises ")) return expect_error(split(text, ' ')[1], {});
    add_result();
    const std::string condition = dialect_.expression(Expression(text, result_names()));
    const std::string check = fmt::format("holds({}, {})", condition, dialect_.literal(text));
    if (!how_.result) return state(check);
    // The contract speaks of the result as the mapping gives it.
    state(dialect_.spell("map/2", {"[mapped]", dialect_.spell("arrow", {"result", check})}));
  }

  // `root` names the member of the observation that `value` computes.
  void expect_same(const std::string& root, const std::string& value, const Value& whole) {
    if (!how_.loosened)
      return state(fmt::format("same({}, {}, {})", value, expected(whole), dialect_.literal(strict_)));
    for (const Change& change : difference_.changes) {
      const Path path = parse_path(change.at);
      if (path[0].name != root) continue;
      std::string part = value;
      for (size_t i = 1; i < path.size(); ++i) {
        const bool index = path[i].form == PathStep::Form::Index;
        part = fmt::format("member({}, {})", part, index ? path[i].name : dialect_.literal(path[i].name));
      }
      const Value wanted = change.legacy.value_or(Value());
      if (how_.tolerance == 0 || !is_number(wanted)) {
        state(fmt::format("same({}, {}, {})", part, expected(wanted), dialect_.literal(strict_ && change.legacy)));
        continue;
      }
      state(fmt::format("holds({} <= {}, {})",
                        dialect_.spell("Math.abs/1", {dialect_.spell("-/2", {part, expected(wanted)})}),
                        float_text(how_.tolerance * (1 + 1e-9)), dialect_.literal(change.at)));
    }
  }

  bool differs_in(std::string_view root) const {
    return std::ranges::any_of(difference_.changes, [&](const Change& change) { return change.at.starts_with(root); });
  }

  void expect_observation() {
    const Value seen = how_.expected;
    const Call& last = how_.calls.back();
    if (const Value* error = seen.find("error")) {
      expect_error((*error)["type"], differs_in("error.message") ? (*error)["message"] : Value());
    } else {
      add_result();
      if (last.op != kNew) expect_same("return", how_.result ? "mapped" : "result", seen["return"]);
    }
    for (const char* const stream : {"stdout", "stderr"}) {
      if (differs_in(stream))
        expect_same(stream, fmt::format("member(seen, \"{}\")", stream), seen.find(stream) ? seen[stream] : "");
    }
    if (differs_in("changed")) expect_arguments(last, seen["changed"]);
    if (!differs_in("state")) return;
    if (!how_.state || !last.on || seen.find("others"))
      fail("it differs in the state of a module or of another object");
    assign("subject", last.op == kNew ? "result" : fmt::format("object{}", *last.on));
    expect_same("state", dialect_.expression(*how_.state), seen["state"]);
  }

  void expect_arguments(Call after, const Value& changed) {
    for (size_t i = 0; i < after.args.size(); ++i) {
      if (const Value* left = changed.find(std::to_string(i))) after.args[i] = *left;
    }
    for (auto& [key, value] : after.kwargs) value = changed.find(key) ? changed[key] : Value(value);
    state(fmt::format(R"(same([member(seen, "args"), member(seen, "kwargs")], {}, {}))",
                      expected(List{after.args, after.kwargs}), dialect_.literal(strict_)));
  }

  const Dialect& dialect_;
  const Difference& difference_;
  const Reproduction& how_;
  bool strict_;
};

// A report whose maker gave no reproductions names the replacement's file, and each check its function.
Reproduction reproduction_in(const Report& report, const Check& check, const Difference& difference) {
  if (difference.reproduction) return *difference.reproduction;
  const auto file_in = [](const std::string& program) { return fs::path(program.substr(0, program.find(" ("))); };
  const fs::path file = file_in(report.replacement);
  if (!fs::is_regular_file(file)) return {.obstacle = "the report does not say how the replacement is called"};
  return direct_reproduction(file, check.name, difference, file.extension() == file_in(report.legacy).extension());
}

// A file's name starts with a dot, which tells it from an installed module's.
Value files_from(const fs::path& test, const std::vector<std::string>& files, const Dialect& dialect) {
  List names;
  for (const std::string& file : files) {
    if (!fs::path(file).is_absolute()) {
      names.emplace_back(file);
      continue;
    }
    if (!loads(dialect, file))
      fail("--counterexample-out: {} cannot load {}; name a test in that language, or a .jsonl file", shown(test),
           shown(file));
    const std::string relative = fs::relative(file, fs::absolute(test).parent_path());
    names.emplace_back(relative.starts_with("../") ? relative : "./" + relative);
  }
  return names;
}

}  // namespace

void check_test_file(const fs::path& file) {
  dialect_for(file);
  if (fs::is_regular_file(file) && fs::file_size(file) > 0 && read_file(file).find(kMark) == std::string::npos)
    fail("{}: --counterexample-out would overwrite this file, which understudy did not write", shown(file));
}

RegressionTest regression_test(const Report& report, const fs::path& file) {
  const Dialect dialect = dialect_for(file);
  RegressionTest test;
  Value files = List();
  std::string tests;
  size_t number = 0;
  for (const Check& check : report.checks) {
    for (const Difference& difference : check.differences) {
      const Reproduction how = reproduction_in(report, check, difference);
      if (!how.files.empty()) files = files_from(file, how.files, dialect);
      std::vector<std::string> lines;
      try {
        lines = TestBody(dialect, difference, how).lines;
      } catch (const Error& error) {
        lines = {dialect.spell("skip", {dialect.literal(error.what())})};
        test.skipped.push_back(fmt::format("{} ({}): {}", check.name, difference.id, error.what()));
      }
      std::string name = fmt::format("{}_{}_{}", ++number, check.name, difference.id);
      std::ranges::replace_if(
          name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
      std::string body;
      for (const std::string& line : lines) body.append(dialect.indent).append(line).append("\n");
      tests += dialect.spell("test", {name, body});
    }
  }
  test.text = fmt::format(
      "{} {} Each test holds the replacement to what the legacy did on an input where they differed.\n{}",
      dialect.comment, kMark, dialect.spell("file", {std::string(dialect.support), dialect.literal(files), tests}));
  return test;
}

}  // namespace understudy
