// Keeps secrets out of what is stored and reported, by putting stable stand-ins in their place. docs/recording.md says
// what counts as one.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "bundles/example.hpp"
#include "bundles/head.hpp"

namespace understudy {

// Told each secret that is replaced, with its call and place.
using SecretListener = std::function<void(const Call&, const Path&, const std::string&)>;

// An input's stand-in has the secret's length and sorts of character, so that the program treats it much the same.
// Returns whether there was any; the example's observations are then out of date.
bool redact_inputs(Example& example, const Head& head, const SecretListener& listener);

// The same for inputs that are, whole, one of the secrets found in other examples. Plain words are left alone.
using Secrets = std::set<std::string, std::less<>>;
bool redact_known(Example& example, const Secrets& known);

// An output's stand-in is a hash. Every observation of `call`, on either side, goes through this just once, so two are
// equal afterwards if they were before. Returns whether there was any.
bool redact_outputs(Observation& seen, const Call& call, const Head& head, const SecretListener& listener);
// Then hides the legacy's secrets wherever else the replacement put them.
bool redact_like(Observation& seen, const Observation& legacy);

}  // namespace understudy
