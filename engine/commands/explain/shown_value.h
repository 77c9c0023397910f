// A value of any type as `explain` shows it: with its choices by name, and shortened if it is long.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "engine/evaluate/describe.h"
#include "engine/methods/reference/value.h"

namespace truehit {

struct ShownValue {
  ValueKind kind = ValueKind::kNumber;
  ScalarValue scalar;
  std::vector<ShownValue> parts;  // a list's first elements, or a record's first fields
  std::size_t length = 0;         // of all the parts, shown or not
  std::string field;              // its name, if it is a record's field

  // Both look through every depth.
  bool is_shortened() const;
  std::size_t parts_shown() const;

  bool operator==(const ShownValue&) const = default;
};

inline constexpr std::size_t kMostPartsShown = 30;

// Keeps the first `most` parts, counted through every depth in the order written.
ShownValue shown_value(const Rule& rule, const reference::Value& value,
                       std::size_t most = kMostPartsShown);

// `[3, 5, ... 98 more]` or `{hp: 30, kind: orc}`.
std::string shown_text(const ShownValue& value);

}  // namespace truehit
