// The functions that a server skeleton leaves to be filled in, and their source in each language.
#pragma once

#include <string>
#include <vector>

#include "bundles/bundle.hpp"

namespace understudy {

struct Stub {
  std::string subject, op;
  std::vector<std::string> parameters;
  size_t arity = 0;
  bool on_object = false;
  std::vector<std::string> errors;
  std::string comment;  // fit to stand in one
  // ASCII identifiers in camel case, each with a capital and so no keyword. Functions differ in more than case.
  std::string function, type;
};

// The name under which a skeleton's `state` projection is registered.
constexpr std::string_view kStateStub = "$state";

// A subject's stubs are adjacent, with any `$new` first.
std::vector<Stub> stubs_of(BundleReader& bundle);

struct StubSource {
  std::string functions;  // each followed by a blank line
  std::string table;      // what registers them
};

StubSource go_source(const std::vector<Stub>& stubs);
StubSource rust_source(const std::vector<Stub>& stubs);
StubSource java_source(const std::vector<Stub>& stubs);
StubSource cpp_source(const std::vector<Stub>& stubs);

}  // namespace understudy
