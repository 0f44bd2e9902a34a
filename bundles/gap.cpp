#include "bundles/gap.hpp"

namespace understudy {

Value to_value(const Gap& gap) {
  Record members{{"kind", gap.kind},   {"op", gap.op},         {"at", gap.at},
                 {"count", gap.count}, {"detail", gap.detail}, {"remedy", gap.remedy}};
  std::erase_if(members, [](const Member& member) { return member.value == Value(""); });
  return members;
}

}  // namespace understudy
