#include "bundles/hash.hpp"

// EVP would load OpenSSL's providers and configuration, which takes longer than a small verify.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <charconv>

namespace understudy {

uint64_t hash_of(std::string_view bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string to_hex(uint64_t number) {
  std::string digits(16, '0');
  for (size_t at = 16; at-- > 0; number >>= 4) digits[at] = "0123456789abcdef"[number & 15];
  return digits;
}

std::optional<uint64_t> from_hex(std::string_view digits) {
  uint64_t number = 0;
  const bool whole =
      digits.size() == 16 && std::from_chars(digits.begin(), digits.end(), number, 16).ptr == digits.end();
  return whole ? std::optional(number) : std::nullopt;
}

Sha256::Sha256() : state_(std::make_unique<SHA256_CTX>()) { SHA256_Init(state_.get()); }

Sha256::~Sha256() = default;

void Sha256::add(std::string_view bytes) { SHA256_Update(state_.get(), bytes.data(), bytes.size()); }

std::string Sha256::finish() {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256_Final(digest.data(), state_.get());
  std::string digits;
  for (const unsigned char byte : digest) digits += to_hex(byte).substr(14);
  return digits;
}

}  // namespace understudy
