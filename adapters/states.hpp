// The `state` of the objects that a call is given or hands out, which a shim reads when it is asked to.
#pragma once

#include "adapters/translator.hpp"

namespace understudy {

bool has_state(const Head& head);

// Adds `probe` to a request's members.
void add_probes(std::string& request, const Call& call);

// Adds `others`, from the shim's answer to that. The call's own object is among `selves` if a factory made it.
void project_others(Observation& seen, const Call& call, const List& selves, const std::vector<Route>& routes);

}  // namespace understudy
