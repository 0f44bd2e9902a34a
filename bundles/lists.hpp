// Short lists that stand for sets whose order matters.
#pragma once

#include <algorithm>
#include <type_traits>
#include <vector>

namespace understudy {

template <typename Item>
void add_once(std::vector<Item>& items, std::type_identity_t<Item> item) {
  if (std::ranges::find(items, item) == items.end()) items.push_back(std::move(item));
}

}  // namespace understudy
