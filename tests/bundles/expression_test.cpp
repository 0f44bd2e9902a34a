// The expression language, as tables of expressions and what each gives.
#include "bundles/expression.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "bundles/error.hpp"
#include "bundles/expression/syntax.hpp"
#include "bundles/json.hpp"

namespace understudy {
namespace {

struct Row {
  const char* text;
  const char* wanted;
};

// The result as tagged JSON, or "error: " and the message. `x`, `self` and `result` are all `subject`.
std::string outcome(const std::string& text, std::string_view subject = "null") {
  const Value value = parse_json(subject);
  try {
    const Expression expression(text, {"x", "self", "result"});
    return to_json(expression.evaluate({{"x", &value}, {"self", &value}, {"result", &value}}));
  } catch (const Error& error) {
    return std::string("error: ") + error.what();
  }
}

void check_values(std::string_view subject, std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    CAPTURE(row.text);
    CHECK(outcome(row.text, subject) == to_json(parse_json(row.wanted)));
  }
}

void check_errors(std::string_view subject, std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    CAPTURE(row.text);
    CHECK_THAT(outcome(row.text, subject), Catch::StartsWith("error: column ") && Catch::Contains(row.wanted));
  }
}

std::string repeated(std::string_view part, int count) {
  std::string text;
  while (count-- > 0) text += part;
  return text;
}

TEST_CASE("expressions: operators and literals") {
  check_values(
      "5", {
               {"1 + 2 * 3 - 7 % 4 << 1", "8"},
               {"2 ** 3 ** 2", "512"},
               {"[-7 % 2, 7 / 2, 4 / 2, -7n / 2n, 2 ** -1]", R"([-1, 3.5, 2.0, {"$bigint": "-3"}, 0.5])"},
               {"[1 | 2 ^ 3 & 4, ~5, -1 >>> 0, 1 << 31, -5n >> 1n]",
                R"([3, -6, 4294967295, -2147483648, {"$bigint": "-3"}])"},
               {"[false ==> false ==> false, false ==> true <==> false, true ? 0 : 1 ==> 0]", "[true, false, true]"},
               {"[0 ?? 1, 0 || 1, '' && 1, null ?? \\result]", R"([0, 1, "", 5])"},
               {"[null?.a.b(), {a: 1}?.a, 1?.5:2]", R"([{"$undefined": null}, 1, 0.5])"},
               {"[typeof 1n, typeof null, typeof x.a, 'a' in {a: 1}, 1 in [0]]",
                R"(["bigint","object","undefined",true,false])"},
               {"[1_000, 0xfF, 0b11, 1e2, .5, 1e21.toString()]", R"([1000, 255, 3, 100.0, 0.5, "1e+21"])"},
               {R"(`${x}:${`${2.0}`}\x41\u{1F600}` + '\ud83d' + '\ude00' + 1)", R"("5:2A😀😀1")"},
               {"{x, a: 1, ['k' + 1]: 2, ...{a: 3}, ...(false && {b: 1})}", R"({"x": 5, "a": 3, "k1": 2})"},
               {"[...'é😀', ...[1]]", R"(["é", "😀", 1])"},
               {"[[1, {p: 2}]].map(([a, {p: b}], i) => a + b + i + x)", "[8]"},
           });
}

TEST_CASE("expressions: numbers are exact") {
  check_values(R"({"price": {"$decimal": "0.10"}, "third": {"$rational": "1/3"}})",
               {
                   {"9223372036854775807 + 1", "9223372036854775808"},
                   {"Math.abs(-(10 ** 30)) % 7", "1"},
                   {"Math.max(2 ** 53, 2 ** 53 + 1)", "9007199254740993"},
                   {"[Math.floor(-2.5), Math.round(-2.5), Math.round(2.5), Math.ceil(x.price)]", "[-3, -2, 3, 1]"},
                   {"[x.price * 3, x.price * 10, x.third * 3]", R"([{"$decimal": "0.3"}, {"$decimal": "1"}, 1])"},
                   {"[0.1 + 0.2, x.price === 0.1, 1 === 1.0, 1n === decimal('1.00')]",
                    "[0.30000000000000004, false, true, true]"},
                   {"[NaN === NaN, [NaN] === [NaN], 1 === true, 1 / 0 === Infinity]", "[false, true, false, true]"},
                   {"[1.005.toFixed(2), decimal('1.005').toFixed(2), 2.5.toFixed(), (255).toString(16)]",
                    R"(["1.00","1.01","3","ff"])"},
                   {"[parseInt('-12px'), parseFloat('1.5e1x'), Number(' 0x10 '), Number.isInteger(2.0)]",
                    "[-12, 15.0, 16, true]"},
               });
}

TEST_CASE("expressions: strings, lists, maps and sets") {
  check_values(
      R"("a😀b, c")",
      {
          {"[x.length, x[1], x.indexOf('b'), x.slice(-4, -2), x.codePointAt(1)]", R"([7, "\ud83d", 3, "b,", 128512])"},
          {R"(['\uffff' < '😀', ' ß\u00a0'.trim().toUpperCase(), 'ΟΣ'.toLowerCase()])", R"([false, "SS", "ος"])"},
          {"['7'.padStart(3, '0'), 'ab'.repeat(2), 'a.b.c'.replaceAll('.', '$&$$')]", R"(["007", "abab", "a.$b.$c"])"},
          {R"(x.split(/(,)\s*/))", R"(["a😀b", ",", "c"])"},
          {R"([/^A/i.test(x), x.match(/\w/g), x.match(/z/), x.search(/c/)])", R"([true, ["a", "b", "c"], null, 6])"},
          {R"(['a_b'.replace(/_(?<c>.)/g, (all, c) => c.toUpperCase()), 'ab'.replace(/(a)(b)/, '$2$1')])",
           R"(["aB","ba"])"},
          {"[3, 1, 2].sort((a, b) => a - b).reverse().filter(n => n > 1).reduce((a, b) => a * b)", "6"},
          {"[['1', '2'].map(Number), [1, [2, [3]]].flat(), [1, 2].at(-1), [1, null].join('-')]",
           R"([[1,2],[1,2,[3]],2,"1-"])"},
          {"Object.fromEntries(Object.entries({a: 1}).map(([k, v]) => [v, k]))", R"({"1": "a"})"},
          {"[new Map([[1, 'a']]).set(2, 'b').delete(1), set([1, 1.0]).add(2)]",
           R"([{"$map": [[2,"b"]]}, {"$set": [1,2]}])"},
          {"[perm([1, 2, 2], [2, 1, 2.0]), perm([1, 2, 2], [1, 1, 2]), set([1, 2]) === set([2, 1])]",
           "[true, false, true]"},
          {"JSON.stringify({a: [1.0, undefined], b: undefined, c: JSON.parse('\"é\"')})",
           R"("{\"a\":[1,null],\"c\":\"é\"}")"},
      });
}

TEST_CASE("expressions: tags are looked through, and kept") {
  const char* subject = R"({"t": {"$tuple": [{"$symbol": "a"}, {"$unicode": "é"}]}, "h": {"$symbols": {"k": 1}},
    "o": {"$object": {"class": "P", "fields": {"y": 2}}}, "r": {"$ref": {"id": 1, "fields": {"size": 3}}},
    "m": {"$map": [[{"$symbol": "a"}, 1], ["a", 2], [3, 4]]}, "d": {"$typed": ["OrderedDict", {"keys": 5}]},
    "b": {"$bytes": "aGk="}, "q": {"$opaque": "socket"}})";
  check_values(subject,
               {
                   {"[x.t[1].length, x.h.k, x.o.y, self.r.size(), x.m[3], x.m.a, x.m.size, x.d.keys(), x.b[0]]",
                    "[1,1,2,3,4,2,3,5,104]"},
                   {"[x.t === ['a', 'é'], x.h === {k: 1.0}, x.o === {y: 2}, x.q === x.q, x.no === null]",
                    "[true,true,false,false,true]"},
                   {"{v: x.no ?? x.t.filter(s => s).map(s => s)}", R"({"v": [{"$symbol": "a"}, {"$unicode": "é"}]})"},
                   {"[x.h, x.d].find(v => v.keys)", R"({"$typed": ["OrderedDict", {"keys": 5}]})"},
                   {"[int('12'), int(2.0), float(1), decimal(0.1), bigint(3)]",
                    R"([12,2,1.0,{"$decimal":"0.1"},{"$bigint":"3"}])"},
                   {"[text(x.b), bytes('hi') === x.b, bytes([104, 105]) === x.b, symbol('s')]",
                    R"(["hi",true,true,{"$symbol":"s"}])"},
                   {"symbolKeys({a: tuple([{b: 1}])})", R"({"$symbols": {"a": {"$tuple": [{"$symbols": {"b": 1}}]}}})"},
                   {"[map({a: 1}), object('P', {y: 2}) === x.o]", R"([{"$map": [["a", 1]]}, true])"},
               });
}

TEST_CASE("expressions: quantifiers range over what their guards allow") {
  check_values(
      R"({"xs": [1, 3, 3, 2], "r": {"a": 1, "7": 2}, "s": {"$set": [0.5, 4]}, "none": null})",
      {
          {"forall(k, 0 <= k && k < x.xs.length ==> x.xs[k] > 0)", "true"},
          {"forall(k, k >= 0 && x.xs.length > k + 1 ==> x.xs[k] <= x.xs[k + 1])", "false"},
          {"forall(i, forall(j, 0 <= i && i < j && j < 3 ==> x.xs[i] <= x.xs[j]))", "true"},
          {"forall(i, forall(j, 0 <= i && i < j && j < 4 ==> x.xs[i] <= x.xs[j]))", "false"},
          {"forall(i, i in x.xs ==> exists(j, j in x.xs && x.xs[j] >= x.xs[i]))", "true"},
          {"[forall(k, k in x.r ==> x.r[k] < 2), exists(k: int, k in x.r && k === 7)]", "[false, true]"},
          {"[forall(k, x.s.has(k) ==> k >= 1 || k <= 0), forall(k: int, x.s.has(k) ==> k === 4)]", "[false, true]"},
          {"[exists(k, 2 * k === 10), exists(k, 2 * k === 11), exists(k: nat, k < 0)]", "[true, false, false]"},
          {"[91, 97].map(n => forall(d, 2 <= d && d * d <= n ==> n % d !== 0))", "[false, true]"},
          {"forall(k, x.none !== null && 0 <= k && k < x.none.length ==> false)", "true"},
          {"[forall(b: boolean, b || !b), exists(s: string, s === 'a' && s in x.r)]", "[true, true]"},
      });
  check_errors(
      "[1]",
      {
          {"forall(k, k >= 0 ==> k % 2 < 2)", "found no finite range for k; bound it, as in forall(k, 0 <= k"},
          {"exists(k, 0 <= k && k < 1 ==> x[k] === 1)", "no finite range"},
          {"exists(k: real, 0 < k && k < 1)", "no finite range"},
          {"forall(k, 0 <= k && k < x.lenght ==> x[k] > 5)", "in `x.lenght`: expected a number, but found undefined"},
          {"forall(k, 0 <= k && k <= x.length ==> x[k] > 0)", "not undefined and the int 0"},
          {"forall(k: Colour, true)", "unknown type \"Colour\""},
      });
}

TEST_CASE("expressions: a derived range gives the answer that a search of a wider one does") {
  std::mt19937 random(1);
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return choices.begin()[random() % choices.size()];
  };
  const auto term = [&] {
    return pick({"i", "j", "i", "j", "0", "3", "-2", "2.5", "2 * i", "j + 1", "4 - j", "i + j"});
  };
  const auto comparison = [&] {
    std::string text = term();
    text += pick({" < ", " <= ", " > ", " >= ", " === ", " !== "});
    return text += term();
  };
  int answered = 0;
  for (int round = 0; round < 600; ++round) {
    std::string body = comparison();
    for (int i = 0; i < 4; ++i) {
      body += pick({" && ", " && ", " && ", " && ", " && !", " || "});
      body += "(" + comparison() + ")";
    }
    const std::string derived = outcome("exists(i, exists(j, " + body + "))");
    if (derived.find("no finite range") != std::string::npos) continue;
    ++answered;
    CAPTURE(body);
    CHECK(derived ==
          outcome("[Array.from({length: 61}, (_, n) => n - 30)].some(ns => ns.some(i => ns.some(j => " + body + ")))"));
  }
  CHECK(answered > 50);
}

TEST_CASE("expressions: a mistake is refused with its column") {
  check_errors(
      R"({"n": 1, "s": "a"})",
      {
          {"'é' + reslt", R"(column 7: unknown name "reslt"; did you mean "result"?)"},
          {"false && x.s.toUppercase()", R"(column 14: unknown method "toUppercase"; did you mean "toUpperCase"?)"},
          {"false && Math.flor(1)", R"(unknown function "Math.flor"; did you mean "Math.floor"?)"},
          {"false && Math.abs(1, 2)", "Math.abs takes 1 argument, not 2"},
          {"x.total()", R"(has no method "total")"},
          {"x.n = 1", "column 5: expected an operator or the end, but found `=`; to compare, write ==="},
          {"x.n // 2", "Math.floor(a / b)"},
          {"0 <= x.n < 2", "comparisons do not chain"},
          {"-2 ** 2", "ambiguous"},
          {"(1 + ", "column 6: expected a value, but found the end"},
          {"'abc", "no closing '"},
          {"017", "017 is not a number"},
          {"[1].map(1)", "map takes a function"},
          {"/(?=a)/.test('a')", "look-ahead"},
          {"/(/.test('a')", "malformed"},
          {"1 + x.a.b", R"(column 5: in `x.a.b`: cannot read "b" of undefined)"},
          {"(x.a?.b).c", R"(cannot read "c" of undefined)"},
          {"x.s < 1", "only two numbers or two strings have an order"},
          {"x.s * 2", R"(expected a number, but found the string "a")"},
          {"`${x.a}`", "found undefined"},
          {"[10, 9].sort()", "sort((a, b) => a - b)"},
          {"decimal('1.5') * 1.1", "do not mix"},
          {"1n / 0n", "division by zero"},
          {"int(1.5)", "not whole"},
          {"text(bytes([255]))", "valid UTF-8"},
      });
}

TEST_CASE("expressions: cost and nesting are limited") {
  check_errors("null", {
                           {"'ab'.repeat(1e12)", "limit of 16 MiB"},
                           {"''.padStart(1e12)", "limit of 16 MiB"},
                           {"9 ** 9 ** 9", "limit of 20,000 digits"},
                           {"1n << 10n ** 12n", "limit of 20,000 digits"},
                           {"forall(k, 0 <= k && k < 10 ** 12 ==> k % 2 < 2)", "limit of 10,000,000 steps"},
                           {"Array.from({length: 1e12})", "limit of 10,000,000 steps"},
                           {"Array.from({length: 99}).reduce(s => s + s, 'a')", "limit of 16 MiB"},
                           {"Array.from({length: 9999}).reduce(a => [a], 0)", "nests more than 1000 levels"},
                       });
  for (const std::string& deep : {repeated("(", 9999), repeated("!", 9999), repeated("1+", 9999),
                                  "x" + repeated(".a", 9999), repeated("`${", 9999), "x.map((" + repeated("[", 9999)}) {
    CHECK_THAT(outcome(deep), Catch::Contains("nests more than 200 levels"));
  }
}

TEST_CASE("expressions: what one reads, and its tree") {
  const Expression projection("self.size() + self.items.length + self['a b'] + self.size + [1].map(x => x)[0]",
                              {"self", "x"});
  CHECK(projection.members_read("self") == std::vector<std::string>{"size", "items", "a b"});
  CHECK(projection.uses("self"));
  CHECK_FALSE(projection.uses("x"));

  const Syntax tree = parse_syntax("forall(k: Map<string, T>, mine(k) ==> \\result)");
  CHECK(tree.type == "Map<string, T>");
  const Syntax& body = tree.operands.at(0);
  CHECK(spelling(body.op) == "==>");
  CHECK(body.operands.at(0).operands.at(0).form == Syntax::Form::Variable);
  CHECK(body.operands.at(1).name == "result");
  CHECK(std::pair(body.begin, body.end) == std::pair<size_t, size_t>(26, 45));
}

}  // namespace
}  // namespace understudy
