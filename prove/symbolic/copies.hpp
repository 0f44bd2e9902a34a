// Starting the real program that a translation is checked against.
#pragma once

#include "adapters/host.hpp"

namespace understudy {

// In the sandbox, with these texts in place of the files that have these real paths. A batch ends at a crash or a hang.
inline std::unique_ptr<Session> open_copies(const Host& host, const std::map<fs::path, std::string>& copies) {
  Opening opening(Inputs::Invented, !copies.empty());
  opening.probed = !copies.empty();
  if (opening.probed) host.set_probed(copies);
  std::unique_ptr<Session> session = host.open(opening);
  session->impatient = true;
  return session;
}

}  // namespace understudy
