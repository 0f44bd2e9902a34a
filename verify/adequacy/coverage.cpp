#include "verify/adequacy/coverage.hpp"

namespace understudy {

Coverage replacement_coverage(ComparisonRun& run) {
  Coverage coverage;
  if (run.host.measures_coverage()) {
    Survey survey(run.host, run.translator, run.bundle.explored_count() > 0);
    run.bundle.rewind();
    for (std::string block; run.bundle.next_block(block);) {
      std::vector<Example> examples;
      for (std::string_view rest = block; !rest.empty();) examples.push_back(parse_example(take_example(rest)));
      survey.add(std::move(examples));
    }
    coverage.files = survey.files();
  }
  if (coverage.files.empty()) coverage.unmeasured = "this kind of program does not report its coverage";
  return coverage;
}

}  // namespace understudy
