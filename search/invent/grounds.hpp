// The examples from which searches start: for each operation its stateless calls, and for each subject its traces.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "bundles/bundle.hpp"
#include "bundles/example.hpp"

namespace understudy {

struct Ground {
  std::string subject;
  std::string name;  // "Words.split", or for traces "Cache"
  bool traces = false;
  std::vector<Example> seeds;     // what the tests or --inputs did
  std::vector<Example> explored;  // what was invented from those

  // Whether each example needs a process to itself, and so is dear.
  bool is_stateful(const Head& head) const { return traces && find_subject(head.subjects, subject)->stateful; }
};

// Keeps the first few hundred of each. Stored examples are in the order of their hashes, so that is a fair sample.
class Grounds {
 public:
  void add(std::string_view line);
  void add(BundleReader& bundle);
  // If `always`, it is kept even past the limit.
  void add(Example example, bool always = false);
  // Whether any seed was not kept, or not whole.
  bool sampled = false;
  // Those that have seeds, by name.
  std::vector<Ground> take();

 private:
  Ground& ground_for(std::string_view subject, std::string_view op, bool trace);

  std::map<std::string, Ground> grounds_;
  ExampleText text_;
  std::string full_;  // how the lines of the last ground to fill up start
};

}  // namespace understudy
