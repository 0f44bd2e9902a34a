// Infers types by translating again until none grows, and keeps one function for each list of argument types.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "sources/ir/front_end.hpp"

namespace understudy::ir {

// What has been learned of a function. It only grows from round to round.
struct Learned {
  Node node;
  std::vector<Type> arguments;
  std::map<std::string, Type> variables;
  Type result;
  std::vector<bool> changes;
  bool leaks = false;  // an argument may be held elsewhere afterwards, or the result may be
  bool has_events = false;

  bool operator==(const Learned&) const = default;
};

struct Specialised {
  size_t index;
  Function& function;
  Learned& learned;
};

class Inference {
 public:
  explicit Inference(Sources& sources) : sources(sources) {}

  Translation run(const Definition& definition, const std::vector<Type>& arguments);
  // Translates it, unless this round has done so or is doing so.
  Specialised specialise(const Definition& definition, const std::vector<Type>& arguments);

  Sources& sources;
  Translation translation;

 private:
  std::deque<Learned> learned_;
  std::map<const Learned*, size_t> translated_;
  int depth_ = 0;
};

}  // namespace understudy::ir
