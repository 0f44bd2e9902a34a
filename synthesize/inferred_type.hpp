// The type of the values seen at one place, written much as TypeScript would: `{grams: int, note?: string}[] | null`.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "bundles/value.hpp"

namespace understudy {

// The result does not depend on the order in which values are added or types merged.
class InferredType {
 public:
  void add(const Value& value, int depth = 0);
  void merge(const InferredType& other);
  // Empty if nothing was added.
  std::string text() const;

 private:
  struct Field;

  InferredType& field(const std::string& name, size_t guess);
  void collapse_fields();

  uint32_t kinds_ = 0;  // a bit for each plain Kind
  std::set<std::string> names_;
  std::vector<InferredType> items_;  // at most one
  std::vector<InferredType> tuple_;
  // Records with too many keys between them are tables, whose values have one type.
  uint64_t records_ = 0;
  std::vector<Field> fields_;
  std::vector<InferredType> table_;  // at most one
  uint64_t seen_ = 0;
};

struct InferredType::Field {
  std::string name;
  InferredType type;
};

}  // namespace understudy
