// Instance methods, as functions whose first parameter is the object.
#pragma once

#include "sources/python/classes.hpp"

namespace understudy::python {

std::vector<Definition> methods(Node root);
// The type of `self`. Throws Unsupported unless the class says what each attribute holds.
Type object_type(Sources& sources, Node owner);
std::optional<std::string> runnable(const std::vector<Definition>& definitions, const std::vector<Callee>& callees);

}  // namespace understudy::python
