// What the checker knows about a value.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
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

// A scalar or a record, inside `depth` lists.
struct Type {
  ValueKind kind = ValueKind::kNumber;
  ValueKind innermost = ValueKind::kNumber;  // of a list: what is inside all of its levels
  std::uint32_t depth = 0;
  bool random = false;     // whether a draw reaches any part of it, such as a list's length
  bool empty = false;      // its innermost lists are all `[]`, and so join lists of anything
  bool spelt_out = false;  // a list that is written element by element
  Origin origin = Origin::kWritten;
  std::vector<Symbol> choices;                 // every value that its choices can take; sorted
  const std::vector<Field>* fields = nullptr;  // of its records

  // Where it was declared, if it has just been read from an input or a field. These are no part of
  // the type.
  std::string_view name;
  const ScalarType* declared = nullptr;

  bool is_scalar() const { return truehit::is_scalar(kind); }
  bool is_numeric() const { return kind == ValueKind::kBool || kind == ValueKind::kNumber; }
  bool is_list() const { return kind == ValueKind::kList; }

  auto tied() const {
    return std::tie(kind, innermost, depth, random, empty, spelt_out, origin, choices, fields);
  }
  bool operator==(const Type& other) const { return tied() == other.tied(); }
  bool operator<(const Type& other) const { return tied() < other.tied(); }
};

// The types point into their declarations.
Type declared_type(const Input& input);
Type declared_type(const Field& field);

// The elements of `[]` count as numbers.
Type element_type(Type list);
Type list_type(Type element);

// Whether `a` has only empty lists where `b` has lists, so that `b` tells all that `a` does.
bool gives_way(const Type& a, const Type& b);

// Whether one variable can hold values of both types. A bool can stand for a number.
bool can_join(const Type& a, const Type& b);

// The type that holds every one of `types`, which can be joined.
Type join(std::span<const Type> types);

// The type in words, such as "a number" or "a list of choices".
std::string described(const Type& type);

// The same, for a type that cannot join `other`, though the words for the two may be the same.
std::string described_beside(const Type& type, const Type& other);

}  // namespace truehit::rule
