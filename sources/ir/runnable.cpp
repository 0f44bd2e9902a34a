#include "sources/ir/runnable.hpp"

#include "sources/javascript/reader.hpp"
#include "sources/javascript/runnable.hpp"

namespace understudy::ir {

std::string runnable_additions(const FrontEnd& front_end, const Definition& definition,
                               const std::vector<Callee>& callees) {
  return &front_end == &javascript::front_end() ? javascript::runnable_additions(definition, callees) : "";
}

}  // namespace understudy::ir
