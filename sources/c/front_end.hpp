// C, for the prover. docs/proving-c-and-java.md says what is translated.
#pragma once

#include "sources/ir/front_end.hpp"

namespace understudy::c_source {

const ir::FrontEnd& front_end();

}  // namespace understudy::c_source
