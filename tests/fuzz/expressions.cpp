// Parses an expression, and evaluates it on values of most kinds.
#include "bundles/expression.hpp"
#include "bundles/json.hpp"
#include "tests/fuzz/target.hpp"

void understudy::fuzz(std::string_view input) {
  static const Value args =
      parse_json(R"([3, -0.5, "aé😀 b", [1, [2]], {"k": null}, {"$int": "99999999999999999999"}])");
  static const Value result = parse_json(R"({"$map": [[1, {"$set": [true]}], ["d", {"$decimal": "1.10"}]]})");
  Expression(input, {"args", "result"}).evaluate({{"args", &args}, {"result", &result}});
}
