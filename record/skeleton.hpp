// What a replacement starts from, given only a bundle: an adapter.yml, and the source of a server. Whatever the
// bundle's names hold, they stay text.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bundles/bundle.hpp"

namespace understudy {

// It names every operation and loosens nothing. `server` is the replacement's command, if it has one yet.
std::string adapter_skeleton(const Head& head, const std::vector<std::string>& server);

struct ServerSkeleton {
  std::map<std::string, std::string> files;  // among them `run`, which builds and starts it
  std::string to_fill_in;
};

std::vector<std::string> skeleton_languages();
ServerSkeleton server_skeleton(BundleReader& bundle, const std::string& language);

}  // namespace understudy
