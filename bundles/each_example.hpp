// Walks a bundle on one thread, for the commands that only read it.
#pragma once

#include "bundles/bundle.hpp"

namespace understudy {

// Calls `visit` on the JSON of each example.
template <typename Visit>
void for_each_example(BundleReader& bundle, Visit visit) {
  bundle.rewind();
  for (std::string block; bundle.next_block(block);) {
    for (std::string_view rest = block; !rest.empty();) visit(take_example(rest));
  }
}

}  // namespace understudy
