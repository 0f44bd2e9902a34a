// Sorts the calls of one process into traces: those that share an object, or the state of a module, belong together.
#pragma once

#include <vector>

#include "bundles/example.hpp"
#include "bundles/head.hpp"

namespace understudy {

// Whether a call cannot stand alone.
bool is_linked(const Step& step, const Head& head);

// Numbers the objects and callbacks of an example from 1, in the order they appear, so that its id does not depend on
// what else ran.
void renumber(Example& example);

// `calls` are in order, and each has one step. A trace ends before a call on an object that no call made, with a gap.
std::vector<Example> assemble_traces(std::vector<Example> calls, const Head& head, std::vector<Gap>& gaps);

// The `$ref` payloads of the objects that a step handed out for the first time.
List handed_out(const Call& call, const Observation& seen);
// Whether it is made on this object, or given it.
bool uses_object(const Call& call, int64_t number);

}  // namespace understudy
