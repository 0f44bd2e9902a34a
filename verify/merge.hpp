// `understudy report`: puts reports together. The shards of one run give the report that the whole run would have.
#pragma once

#include <string>
#include <vector>

#include "reports/report.hpp"
#include "reports/shard.hpp"

namespace understudy {

// The shards that have been seen of one run.
class ShardCount {
 public:
  // Throws an Error, placed at `file`, if it repeats one or is of another number of shards.
  void add(Shard shard, const std::string& file);
  // Why the run is not whole, if it is not.
  std::optional<std::string> shortfall() const;

 private:
  std::vector<std::string> files_;  // by shard; empty for one that is missing
};

// Each report comes with its file's name. Throws an Error if they are of different bundles, or hold one check twice.
Report merge_reports(std::vector<std::pair<std::string, Report>> reports);

}  // namespace understudy
