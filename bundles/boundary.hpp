// boundary.yml: what the legacy is, and which of its behaviour to record.
#pragma once

#include <string>
#include <vector>

#include "bundles/program.hpp"
#include "bundles/project.hpp"
#include "bundles/rules.hpp"
#include "bundles/subject.hpp"

namespace understudy {

struct Boundary {
  Program legacy;
  std::vector<Subject> subjects;
  std::vector<std::string> driver;
  Declarations declared;
};

Boundary load_boundary(const Project& project);

// Throws an Error if a rule, contract or redaction names an operation that `subjects` lack.
void check_names(const Declarations& declared, const std::vector<Subject>& subjects);

}  // namespace understudy
