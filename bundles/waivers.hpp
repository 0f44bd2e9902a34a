// waivers.yml: the differences that someone approved.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bundles/example.hpp"
#include "bundles/expression.hpp"
#include "bundles/files.hpp"

namespace understudy {

struct Waiver {
  std::string id;  // of the difference that was approved
  std::string op, reason, approved_by;
  std::string date, expires;  // YYYY-MM-DD; it still holds on the day it expires
  // It covers either a region of inputs, or these fingerprints (sorted) of inputs with their outputs.
  std::optional<Expression> when;
  std::vector<uint64_t> cases;
  Value example;  // for people

  bool expired() const;
  bool in_region(const Call& call) const;
};

// In UTC.
std::string today();
bool is_date(const std::string& text);

// None if there is no such file.
std::vector<Waiver> load_waivers(const fs::path& path);
// Keeps what the file holds, comments too.
void add_waiver(const fs::path& path, const Waiver& waiver);

}  // namespace understudy
