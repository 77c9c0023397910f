// What the checker knows about a value.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "engine/rule/tree.h"

namespace truehit::rule {

// Where a choice's values come from, which decides whether comparing it with a string outside them
// is an error.
enum class Origin : std::uint8_t {
  kWritten,   // strings in the rule
  kInput,     // an input's declared list
  kArgument,  // this rule's calls, though the function may be written for more
};

struct Type {
  ValueKind kind = ValueKind::kNumber;
  ValueKind element = ValueKind::kNumber;  // of a list
  bool random = false;
  Origin origin = Origin::kWritten;
  std::uint32_t input = 0;      // whose fields a record, or a list's records, have
  std::vector<Symbol> choices;  // every value that a choice, or a list's choices, can take; sorted

  bool is_scalar() const { return truehit::is_scalar(kind); }
  bool is_numeric() const { return kind == ValueKind::kBool || kind == ValueKind::kNumber; }

  auto tied() const { return std::tie(kind, element, random, origin, input, choices); }
  bool operator==(const Type& other) const { return tied() == other.tied(); }
  bool operator<(const Type& other) const { return tied() < other.tied(); }
};

Type declared_type(const ScalarType& declared);
Type element_type(Type list);
Type list_type(Type element);

// Whether one variable can hold values of both types. A bool can stand for a number.
bool can_join(const Rule& rule, const Type& a, const Type& b);

// The type that holds every one of `types`, which can be joined.
Type join(std::span<const Type> types);

// The type in words, such as "a number" or "a list of choices".
std::string described(const Type& type);

}  // namespace truehit::rule
