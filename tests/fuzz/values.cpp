// Tagged JSON reads back as it was written, and the secrets found in any text lie within it, in order.
#include "bundles/credentials.hpp"
#include "bundles/json.hpp"
#include "tests/fuzz/target.hpp"

void understudy::fuzz(std::string_view input) {
  const char* end = input.begin();
  for (const Embedded& secret : secrets_within(input)) {
    require(secret.text.begin() >= end && secret.text.end() <= input.end(), "a secret lies within its text");
    end = secret.text.end();
  }
  const Value value = parse_json(input);
  const std::string text = to_json(value);
  try {
    require(parse_json(text) == value, "a value reads back the same");
  } catch (const Error& error) {
    require(false, error.what());
  }
}
