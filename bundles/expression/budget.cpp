#include "bundles/expression/budget.hpp"

#include "bundles/error.hpp"
#include "bundles/json.hpp"
#include "bundles/text.hpp"

namespace understudy::expressions {

void Budget::refuse() { fail("this takes more than the limit of {}", counted(kMaxSteps, "step")); }

void Budget::keep(const Value& value, size_t depth) {
  if (depth > kMaxNesting) fail("this makes a value that nests more than {} levels deep", kMaxNesting);
  step();
  if (value.is(Kind::String)) {
    scan(value.string().size());
  } else if (value.is(Kind::List)) {
    for (const Value& item : value.list()) keep(item, depth + 1);
  } else if (value.is(Kind::Record)) {
    for (const Member& member : value.record()) {
      scan(member.key.size());
      keep(member.value, depth + 1);
    }
  } else if (value.is(Kind::Tagged)) {
    keep(value.payload(), depth + 1);
  }
}

void check_text_size(double bytes) {
  if (bytes > kMaxTextBytes) fail("this makes a text longer than the limit of {} MiB", kMaxTextBytes >> 20);
}

}  // namespace understudy::expressions
