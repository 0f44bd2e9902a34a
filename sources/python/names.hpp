// What a name means outside any function: in its module, through imports, or among the built-ins.
#pragma once

#include <string>
#include <vector>

#include "sources/scripting/control.hpp"

namespace understudy::python {

using namespace scripting;

struct Meaning {
  enum class Is : uint8_t { Function, Class, Constant, Module, Library };

  Is is;
  Node node;         // the definition, or a constant's value
  std::string name;  // Library: in full, as "math.floor" or "len". Module: its path without the extension
};

bool is_python2(Node node);
// Whether its file has `from __future__ import feature`.
bool has_future(Node node, std::string_view feature);

// The identifiers that a statement, a body or a target binds in its own scope.
std::vector<Node> bindings_in(Node node);
std::vector<Node> targets_in(Node target);

// Of an identifier that is no local, or of a chain of attributes on one. Nothing for an attribute of a value. Throws
// Unsupported if it may be bound more than once.
std::optional<Meaning> meaning_of(Sources& sources, Node name);
// What a class's own body binds the name to.
std::optional<Meaning> class_member(Sources& sources, Node definition, std::string_view name);
// The Library name of an identifier, attribute or call of one; else empty.
std::string library_name(Sources& sources, Node name);
// The Library names of a definition's decorators.
std::vector<std::string> decorators_of(Sources& sources, Node definition);

// Throws Unsupported unless each use of the constant only reads it. If its items can change too, only functions may.
void require_unchanged(Sources& sources, const Meaning& constant, bool items_can_change);
// The classes of the files that have been read, nested ones included.
std::vector<Node> classes_read(Sources& sources);
// Whether a module of the standard library computes, rather than acts on the world.
bool is_computing_module(std::string_view name);

// Whether it is assigned to or deleted.
bool is_target(Node node);

}  // namespace understudy::python
