// The operators, functions and draws that take numbers and give a number, each with one row of
// traits, and the names that rules call them by. The order of the enumerators means nothing.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace truehit {

enum class Operator : std::uint8_t {
  kNegate,
  kNot,
  kFloor,
  kCeil,
  kTrunc,
  kRound,  // halves away from zero
  kRoundEven,
  kAbs,
  kSqrt,
  kExp,
  kLog,
  kErf,
  kF32,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kMod,  // r = fmod(a, b), plus b if r is not 0 and its sign differs from b's
  kPow,  // a * a if b is 2, and otherwise the C library's
  kMin,
  kMax,
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
};

enum class Draw : std::uint8_t { kChance, kRandint, kDice, kUniform, kNormal };

struct OperatorTraits {
  enum Notation : std::uint8_t {
    kPrefix,
    kComparison,      // infix, and binds loosest
    kAdditive,        // infix
    kMultiplicative,  // infix, and binds tightest
    kFunction,
    kVariadic,  // a function that also takes more operands, and folds them from the left
  };
  enum Whole : std::uint8_t { kAlwaysWhole, kKeepsWhole, kFractional };
  // A call of the C library is slow, and its last bit may be off.
  enum Cost : std::uint8_t { kArithmetic, kLibraryCall };

  std::string_view name;
  Notation notation = kFunction;
  std::size_t arity = 1;
  Whole whole = kFractional;
  // Between any two values of one operand that give finite results, the result only rises or only
  // falls. A pole in between, as in a division, rules this out.
  bool monotonic = false;
  Cost cost = kLibraryCall;
  std::optional<double> step_offset;  // a rounding steps at each whole number plus this
  std::string_view domain;            // completes "needs ...", if some operands are refused

  // Whether a continuous operand can give a continuous result.
  constexpr bool continuous() const { return whole != kAlwaysWhole; }
};

struct DrawTraits {
  enum Values : std::uint8_t { kBool, kWhole, kContinuous };  // kWhole needs whole operands too
  enum Cost : std::uint8_t { kOneRoll, kManyRolls };          // as many as its first operand

  std::string_view name;
  std::string_view parameters;
  std::size_t arity = 2;
  Values values = kContinuous;
  bool bounded = false;  // whether its operands set a least and a greatest value
  Cost cost = kOneRoll;

  constexpr bool continuous() const { return values == kContinuous; }
};

namespace traits_table {

// A missing row is an error, even in a build that lets other warnings pass.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wswitch"
// clang-format off

constexpr OperatorTraits row(Operator op) {
  using enum Operator;
  using enum OperatorTraits::Notation;
  using enum OperatorTraits::Whole;
  using enum OperatorTraits::Cost;
  switch (op) {  //             name          notation     arity  whole      monotonic  cost
    case kNegate:       return {"-",          kPrefix,         1, kKeepsWhole,  true,  kArithmetic};
    case kNot:          return {"not",        kPrefix,         1, kAlwaysWhole, false, kArithmetic};
    case kFloor:        return {"floor",      kFunction,       1, kAlwaysWhole, true,  kArithmetic, 0.0};
    case kCeil:         return {"ceil",       kFunction,       1, kAlwaysWhole, true,  kArithmetic, 0.0};
    case kTrunc:        return {"trunc",      kFunction,       1, kAlwaysWhole, true,  kArithmetic, 0.0};
    case kRound:        return {"round",      kFunction,       1, kAlwaysWhole, true,  kArithmetic, 0.5};
    case kRoundEven:    return {"round_even", kFunction,       1, kAlwaysWhole, true,  kArithmetic, 0.5};
    case kAbs:          return {"abs",        kFunction,       1, kKeepsWhole,  false, kArithmetic};
    case kSqrt:         return {"sqrt",       kFunction,       1, kFractional,  true,  kArithmetic, {},
                                "a number that is not negative"};
    case kExp:          return {"exp",        kFunction,       1, kFractional,  true,  kLibraryCall};
    case kLog:          return {"log",        kFunction,       1, kFractional,  true,  kLibraryCall, {},
                                "a number above 0"};
    case kErf:          return {"erf",        kFunction,       1, kFractional,  true,  kLibraryCall};
    case kF32:          return {"f32",        kFunction,       1, kKeepsWhole,  true,  kArithmetic};
    case kAdd:          return {"+",          kAdditive,       2, kKeepsWhole,  true,  kArithmetic};
    case kSubtract:     return {"-",          kAdditive,       2, kKeepsWhole,  true,  kArithmetic};
    case kMultiply:     return {"*",          kMultiplicative, 2, kKeepsWhole,  true,  kArithmetic};
    case kDivide:       return {"/",          kMultiplicative, 2, kFractional,  false, kArithmetic};
    case kMod:          return {"mod",        kFunction,       2, kKeepsWhole,  false, kLibraryCall};
    case kPow:          return {"pow",        kFunction,       2, kFractional,  false, kLibraryCall};
    case kMin:          return {"min",        kVariadic,       2, kKeepsWhole,  true,  kArithmetic};
    case kMax:          return {"max",        kVariadic,       2, kKeepsWhole,  true,  kArithmetic};
    case kEqual:        return {"==",         kComparison,     2, kAlwaysWhole, false, kArithmetic};
    case kNotEqual:     return {"!=",         kComparison,     2, kAlwaysWhole, false, kArithmetic};
    case kLess:         return {"<",          kComparison,     2, kAlwaysWhole, true,  kArithmetic};
    case kLessEqual:    return {"<=",         kComparison,     2, kAlwaysWhole, true,  kArithmetic};
    case kGreater:      return {">",          kComparison,     2, kAlwaysWhole, true,  kArithmetic};
    case kGreaterEqual: return {">=",         kComparison,     2, kAlwaysWhole, true,  kArithmetic};
  }
  return {};
}

constexpr DrawTraits row(Draw draw) {
  using enum Draw;
  using enum DrawTraits::Values;
  using enum DrawTraits::Cost;
  switch (draw) {  //      name       parameters arity  values     bounded  cost
    case kChance:  return {"chance",  "p",         1, kBool,       true,  kOneRoll};
    case kRandint: return {"randint", "low, high", 2, kWhole,      true,  kOneRoll};
    case kDice:    return {"dice",    "n, sides",  2, kWhole,      true,  kManyRolls};
    case kUniform: return {"uniform", "low, high", 2, kContinuous, true,  kOneRoll};
    case kNormal:  return {"normal",  "mean, sd",  2, kContinuous, false, kOneRoll};
  }
  return {};
}

// clang-format on
#pragma GCC diagnostic pop

// The first value past the last enumerator has no row, and so no name.
template <class Enum>
constexpr std::size_t count() {
  std::size_t size = 0;
  while (!row(static_cast<Enum>(size)).name.empty()) ++size;
  return size;
}

// An array of make(enumerator), indexed by the enumerator.
template <class Enum, class Make>
constexpr auto tabulate(Make make) {
  std::array<decltype(make(Enum{})), count<Enum>()> all{};
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = make(static_cast<Enum>(i));
  return all;
}

template <class Enum>
inline constexpr auto kAll = tabulate<Enum>([](Enum each) { return row(each); });

}  // namespace traits_table

inline constexpr auto kAllOperators =
    traits_table::tabulate<Operator>([](Operator op) { return op; });
inline constexpr auto kAllDraws = traits_table::tabulate<Draw>([](Draw draw) { return draw; });

constexpr const OperatorTraits& traits(Operator op) {
  return traits_table::kAll<Operator>[static_cast<std::size_t>(op)];
}

constexpr const DrawTraits& traits(Draw draw) {
  return traits_table::kAll<Draw>[static_cast<std::size_t>(draw)];
}

constexpr bool is_unary(Operator op) {
  return traits(op).arity == 1;
}

constexpr bool is_comparison(Operator op) {
  return traits(op).notation == OperatorTraits::kComparison;
}

constexpr bool is_rounding(Operator op) {
  return traits(op).step_offset.has_value();
}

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

}  // namespace truehit
