// The Java calls that are events: those of native methods, of another file's methods that reach outside the program,
// and of classes that are not there.
#pragma once

#include "sources/java/classes.hpp"

namespace understudy::java {

bool is_unknown(Node method, Node caller);

// The full name of the class that a call is made on, if neither the source tree nor the JDK has it; else empty.
std::string missing_class(const Classes& classes, Node call);
// The word for the type of such a call's result, as its uses in the file show it; empty if they do not.
std::string_view missing_result(const Classes& classes, Node call);
// Sources for those classes, by file name, so that the file compiles. Their methods do nothing.
std::map<std::string, std::string> stand_ins(Sources& sources, Node root);

}  // namespace understudy::java
