// A finite set of values, numbered from the lightest to the heaviest. It holds only counts, and makes any member from
// its number, so a share of it costs no more to walk than its length.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "bundles/value.hpp"

namespace understudy {

class Space {
 public:
  // A size of this much stands for any that is larger.
  static constexpr uint64_t kCountless = 1'000'000'000'000'000;

  // The values of each weight.
  explicit Space(std::vector<List> by_weight = {});
  // The weights grow with the logarithm of the position.
  static Space ranked(List values);
  static Space either(std::vector<Space> spaces);
  // Lists with one member of each, which weigh what those do together.
  static Space product(const std::vector<Space>& parts);
  // Lists of `shortest` to `longest` members. Each item adds one to the weight.
  Space lists(size_t shortest, size_t longest) const;
  Space mapped(std::function<Value(Value)> change) const;
  Space up_to(size_t weight) const;

  uint64_t size() const;
  // `index` is below the size.
  Value at(uint64_t index) const;

 private:
  using Counts = std::vector<uint64_t>;  // by weight
  using Make = std::function<Value(size_t weight, uint64_t index)>;
  struct Node {
    Counts counts;
    Make make;
  };

  Space(Counts counts, Make make);
  uint64_t count(size_t weight) const { return weight < node_->counts.size() ? node_->counts[weight] : 0; }
  // Each of these lists with each of `items` added, for `extra` more weight.
  Space followed_by(const Space& items, size_t extra) const;

  std::shared_ptr<const Node> node_;
};

}  // namespace understudy
