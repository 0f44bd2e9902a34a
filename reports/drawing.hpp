// Has Graphviz lay a graph out.
#pragma once

#include <optional>
#include <string>

namespace understudy {

// An <svg> element of shapes and text alone, whatever the graph asked for, since a report may have been read from a
// file. Nothing if `dot` is missing, fails or takes too long.
std::optional<std::string> svg_of(const std::string& graph);

}  // namespace understudy
