// Finds operators, functions and draws by the names that rules call them.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <variant>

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

struct Infix {
  std::string_view symbol;
  Operator op;
};

inline constexpr auto kInfixes = [] {
  std::array<Infix, 10> all{};
  std::size_t size = 0;
  for (const Operator op : kAllOperators) {
    if (infix_named(traits(op).name) == op) all[size++] = {traits(op).name, op};
  }
  return all;
}();

// clamp(x, low, high) is min(max(x, low), high).
struct Clamp {
  bool operator==(const Clamp&) const = default;
};

using Meaning = std::variant<Operator, Draw, Clamp>;

// A built-in function or draw.
struct Primitive {
  std::string_view name;
  std::string_view parameters;
  Meaning meaning;
  std::size_t arity = 0;
  bool takes_more = false;
};

inline constexpr auto kPrimitives = [] {
  std::array<Primitive, std::ranges::count_if(kAllOperators, is_function) + 1 + kAllDraws.size()>
      all;
  std::size_t size = 0;
  for (const Operator op : kAllOperators) {
    if (!is_function(op)) continue;
    const bool variadic = traits(op).notation == OperatorTraits::kVariadic;
    const char* parameters = variadic ? "x, y, ..." : is_unary(op) ? "x" : "x, y";
    all[size++] = Primitive{traits(op).name, parameters, op, traits(op).arity, variadic};
  }
  all[size++] = Primitive{"clamp", "x, low, high", Clamp{}, 3};
  for (const Draw draw : kAllDraws) {
    all[size++] = Primitive{traits(draw).name, traits(draw).parameters, draw, traits(draw).arity};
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
