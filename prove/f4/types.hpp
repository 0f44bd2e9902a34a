// Parameter types: as --types and a bundle write them, and as they pass from one language to another.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "prove/symbolic/layout.hpp"
#include "sources/ir/front_end.hpp"

namespace understudy::f4 {

// At the commas that are in no brackets.
std::vector<std::string> split_types(std::string_view text, char separator = ',');
std::optional<ir::Type> type_from_text(std::string_view text, const ir::FrontEnd& language);

inline bool has_fixed_widths(const ir::FrontEnd& language) {
  return language.integer.is(ir::Sort::Int) && language.integer.bits > 0;
}
// What values of `sent` are to a parameter of `language`, which is `declared`, or else Never. It leaves out those that
// the parameter cannot hold.
ir::Type received(const ir::Type& sent, const ir::Type& declared, const ir::FrontEnd& language);
bool holds_all(const ir::Type& received, const ir::Type& sent);

// Keeps a layout to what `received` holds.
void narrow(symbolic::Layout& layout, const ir::Type& received);
// The datum as `received` holds it. `fits` gains the condition on which it does.
symbolic::Datum converted(const symbolic::Conventions& conventions, const symbolic::Datum& datum,
                          const ir::Type& received, smt::Term& fits);

}  // namespace understudy::f4
