#include "verify/approve.hpp"

#include "bundles/error.hpp"
#include "bundles/rules.hpp"
#include "bundles/text.hpp"
#include "bundles/waivers.hpp"
#include "reports/last_report.hpp"

namespace understudy {
namespace {

bool covers_any(const Waiver& waiver, const Difference& difference) {
  std::vector<Value> inputs = difference.others;
  inputs.push_back(difference.input);
  for (const Value& input : inputs) {
    Record call = (input.find("steps") ? input["steps"].list().back() : input).record();
    if (waiver.in_region(take_call(call))) return true;
  }
  return false;
}

}  // namespace

std::string approve(const Project& project, const Approval& approval) {
  if (trimmed(approval.reason).empty()) fail("--reason is empty; say why the difference is intended");
  if (trimmed(approval.approved_by).empty()) fail("--approved-by is empty; say who approves it");
  if (!approval.expires.empty() && !is_date(approval.expires)) {
    fail("--expires: \"{}\" is not a date like 2030-12-31", approval.expires);
  }
  std::optional<FoundDifference> found = find_difference(project, approval.id);
  if (!found) {
    fail("{}: no difference has the id \"{}\"; run `understudy verify`, and take the id from its report",
         shown(project.last_report()), approval.id);
  }
  Difference& difference = found->difference;
  if (!difference.waiver.empty()) fail("{} is waived already, in {}", difference.id, shown(project.waivers()));

  Waiver waiver{difference.id, found->op, approval.reason, approval.approved_by, today(), approval.expires};
  if (waiver.expired()) fail("--expires: {} is in the past", approval.expires);
  waiver.example =
      Record{{"input", difference.input}, {"legacy", difference.legacy}, {"replacement", difference.replacement}};
  std::string covered;
  if (approval.when.empty()) {
    waiver.cases = std::move(difference.fingerprints);
    covered =
        fmt::format("{} of {}, with the outputs that were seen", counted(waiver.cases.size(), "input"), waiver.op);
  } else {
    try {
      waiver.when.emplace(approval.when, call_names());
    } catch (const Error& error) {
      fail("--when: {}", error.what());
    }
    covered = fmt::format("every call of {} where {}", waiver.op, approval.when);
    if (!covers_any(waiver, difference)) covered += " (which holds for none of the inputs that the report shows)";
  }
  add_waiver(project.waivers(), waiver);
  return fmt::format("Waived {}: {}. Commit {}.\n", waiver.id, covered, shown(project.waivers()));
}

}  // namespace understudy
