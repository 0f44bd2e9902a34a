#include "adapters/batch.hpp"

namespace understudy {

void Batch::clear() {
  units.clear();
  failures.clear();
  requests_.clear();
  replies_.clear();
  exchanges_.clear();
}

void Batch::begin_unit(size_t operation, bool fresh) {
  units.push_back({static_cast<uint32_t>(exchanges_.size()), 0, static_cast<uint32_t>(operation), fresh});
}

void Batch::end_request() {
  exchanges_.push_back({requests_.size()});
  ++units.back().count;
}

std::string_view Batch::request(size_t index) const {
  const size_t start = index == 0 ? 0 : exchanges_[index - 1].request_end;
  return {requests_.data() + start, exchanges_[index].request_end - start};
}

std::string_view Batch::reply(size_t index) const {
  return {replies_.data() + exchanges_[index].reply_start, exchanges_[index].reply_size};
}

void Batch::answer(Unit& unit, std::string_view members) {
  Exchange& exchange = exchanges_[unit.first + unit.answered];
  exchange.reply_start = replies_.size();
  exchange.reply_size = members.size();
  replies_ += members;
  if (++unit.answered == unit.count) unit.fate = Fate::Answered;
}

}  // namespace understudy
