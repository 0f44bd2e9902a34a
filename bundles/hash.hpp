// Hashes that are stored, and so must never change: XXH3 for ids, SHA-256 for the checksum.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct SHA256state_st;

namespace understudy {

uint64_t hash_of(std::string_view bytes, uint64_t seed = 0);

// 16 digits.
std::string to_hex(uint64_t number);
std::optional<uint64_t> from_hex(std::string_view digits);

class Sha256 {
 public:
  Sha256();
  ~Sha256();

  void add(std::string_view bytes);
  std::string finish();

 private:
  std::unique_ptr<SHA256state_st> state_;
};

}  // namespace understudy
