// A model for other tools, and for people to look at.
#pragma once

#include <string>

#include "search/learn/model.hpp"

namespace understudy {

// Every known transition, labelled `call / result`: in Graphviz's language, and in Aldebaran's.
std::string to_dot(const Model& model);
std::string to_aut(const Model& model);

// In Graphviz's language, thinned out until it can be read, with the path of `marked` in red.
std::string drawing_of(const Model& model, const Word& marked);

}  // namespace understudy
