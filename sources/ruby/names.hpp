// The methods, constants and modules of a Ruby program: those of every file that has been read.
#pragma once

#include <string>
#include <vector>

#include "sources/scripting/control.hpp"

namespace understudy::ruby {

using namespace scripting;

struct Declared {
  enum class Is : uint8_t { Function, Method, Constant, Namespace };

  Is is;
  std::string owner, name;  // the owner is "Shop::Tax", or empty at the top level
  Node node;                // the def, class or module, or a constant's value
  bool is_certain = true;   // it is not conditional, or made by reflection

  std::string path() const { return owner.empty() ? name : owner + "::" + name; }
};

std::vector<Definition> definitions(Node root);
// Reads all that the file requires. Throws Unsupported if any of it changes Ruby's own classes.
void load(Sources& sources, Node root);

// The path of the class or module that the node is written in.
std::string owner_of(Node node);
// These four throw Unsupported if there is more than one candidate.
std::optional<Declared> function_of(Sources& sources, const std::string& owner, std::string_view name);
// Of its instances. A class that inherits may have any, so that throws too.
std::optional<Declared> method_of(Sources& sources, const std::string& owner, std::string_view name);
// For a call without a receiver.
std::optional<Declared> function_seen_from(Sources& sources, Node where, std::string_view name);
std::optional<Declared> constant_named(Sources& sources, Node name);

// Throws Unsupported unless each use of the constant only reads it.
void require_unchanged(Sources& sources, const Declared& constant, bool items_can_change);
// The members of the Struct with that path.
std::vector<std::string> members_of(Sources& sources, const std::string& path);
Ancestry errors_of(Sources& sources);
std::string error_named(Sources& sources, Node name);

bool needs_object(Sources& sources, Node method);
bool is_call(Node node);
// Whether anything may read the value of this expression.
bool is_used(Node node);

}  // namespace understudy::ruby
