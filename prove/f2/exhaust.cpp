#include "prove/f2/exhaust.hpp"

#include "bundles/error.hpp"

namespace understudy {

Report exhaust(const Project& /*project*/, const RunOptions& /*run_options*/, const ExhaustOptions& /*options*/) {
  fail("this build cannot enumerate a scope; use `verify --runners differential`");
}

}  // namespace understudy
