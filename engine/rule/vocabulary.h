// Finds operators, functions and draws by the names that rules call them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "engine/rule/operators.h"

namespace truehit::rule {

constexpr bool is_function(Operator op) {
  const OperatorTraits::Notation notation = traits(op).notation;
  return notation == OperatorTraits::kFunction || notation == OperatorTraits::kVariadic;
}

constexpr std::optional<Operator> infix_named(std::string_view symbol) {
  for (const Operator op : kAllOperators) {
    if (!is_unary(op) && !is_function(op) && traits(op).name == symbol) return op;
  }
  return std::nullopt;
}

// A built-in function or draw. Only `clamp` has neither `op` nor `draw`.
struct Primitive {
  std::string_view name;
  std::string_view parameters;
  std::size_t arity = 0;
  bool takes_more = false;
  std::optional<Operator> op;
  std::optional<Draw> draw;
};

inline constexpr auto kPrimitives = [] {
  std::array<Primitive, std::ranges::count_if(kAllOperators, is_function) + 1 + kAllDraws.size()>
      all;
  std::size_t size = 0;
  for (const Operator op : kAllOperators) {
    if (!is_function(op)) continue;
    const bool variadic = traits(op).notation == OperatorTraits::kVariadic;
    const char* parameters = variadic ? "x, y, ..." : is_unary(op) ? "x" : "x, y";
    all[size++] = Primitive{traits(op).name, parameters, traits(op).arity, variadic, op};
  }
  all[size++] = Primitive{"clamp", "x, low, high", 3};
  for (const Draw draw : kAllDraws) {
    const DrawTraits& row = traits(draw);
    all[size++] = Primitive{row.name, row.parameters, row.arity, false, {}, draw};
  }
  return all;
}();

// The first entry of `table` whose `member` equals `key`, or null.
template <typename Entry, std::size_t kSize, typename Member, typename Key>
const Entry* look_up(const std::array<Entry, kSize>& table, Member Entry::*member, const Key& key) {
  for (const Entry& entry : table) {
    if (entry.*member == key) return &entry;
  }
  return nullptr;
}

}  // namespace truehit::rule
