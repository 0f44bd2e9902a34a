// Tells what is a credential, by its name or by its shape. docs/recording.md gives the rules.
#pragma once

#include <string_view>
#include <vector>

namespace understudy {

// What a value under a name must be like to count as a secret.
enum class Naming { Ordinary, Credential, CredentialUnlessWord, CredentialIfRandom };

// Anything shorter is no credential, and is too likely to occur elsewhere by chance.
constexpr size_t kShortestSecret = 4;
// And anything shorter than this is not sought within other text.
constexpr size_t kShortestEmbedded = 8;

// By its last words: `db_password` and `apiKey` name credentials, and `tokenizer` and `password_hint` do not.
Naming naming(std::string_view name);
// How `word` names the item after it in a list: as an option, or if `in_pair` as a key.
Naming naming_of_next(std::string_view word, std::string_view next, bool in_pair);
bool is_credential(Naming named, std::string_view text);

// Such as "email", "NAME" or "args.password": text that prose or code would hold.
bool is_plain_word(std::string_view text);
// The length of a leading "Basic " or "Bearer ".
size_t scheme_length(std::string_view text);

struct Embedded {
  std::string_view text;
  bool named;  // it follows a credential's name; otherwise it is known by its shape or its value
};

// In order, and without overlaps.
std::vector<Embedded> secrets_within(std::string_view text);

}  // namespace understudy
