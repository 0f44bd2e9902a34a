#include "cli/shared_options.hpp"

namespace understudy {

std::vector<Option> project_options(Project& project) {
  return {{"--boundary", "FILE", "default .understudy/boundary.yml", &project.boundary},
          {"--corpus", "FILE", "default .understudy/corpus.jsonl", &project.corpus},
          {"--spec", "FILE", "the bundle; default .understudy/spec_bundle.yml", &project.spec},
          {"--adapter", "FILE", "default .understudy/adapter.yml, if it exists", &project.adapter}};
}

Option shard_option(std::string& shard) {
  return {"--shard", "I/N", "do only part I of N; `understudy report` merges their JSON reports", &shard};
}

std::vector<Option> run_options(RunOptions& run, const std::string& side) {
  return {{"--require", "FILE", "a file of the " + side + ", in place of the YAML's; repeatable", &run.require},
          {"--jobs", "N", "how many processes to run; default: by the size of the job", &run.jobs, false, 1, 1024},
          {"--timeout", "SECONDS", "for one call; default 10", &run.timeout, false, 0.001, 1e6},
          {"--seed", "N", "for invented inputs; default 1", &run.seed, false, 0, 9e15},
          {"--budget", "SECONDS", "for one search", &run.budget, false, 0.001, 1e7},
          {"--allow-side-effects", "", "run invented inputs without the sandbox", &run.allow_side_effects}};
}

}  // namespace understudy
