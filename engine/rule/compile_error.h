// How the stages of the compiler report a fault in the text. compile.cpp makes it an InputError.
#pragma once

#include <fmt/format.h>

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "engine/rule/limits.h"
#include "engine/rule/tree.h"

namespace truehit::rule {

struct CompileError : std::runtime_error {
  template <class... Args>
  CompileError(Position where, fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)), at(where) {}

  CompileError with_hint(std::string_view what_to_try) && {
    hint = what_to_try;
    return std::move(*this);
  }

  Position at;
  std::string hint;
  std::optional<Position> called_from;  // if `at` is in a function: the call that led there
};

inline constexpr std::string_view kGrowingAdvice =
    "Make it whole, as in `[E for i in 1..n]`, or set the elements of a `var` with `xs[i] = E`.";

inline void check_nesting(std::size_t depth, Position at) {
  if (depth <= kMaxNesting) return;
  throw CompileError(at, "this is nested past the limit of {} deep.", kMaxNesting);
}

inline void check_list_depth(std::size_t depth, Position at) {
  if (depth <= kMaxListDepth) return;
  throw CompileError(at, "this is past the limit of {} lists inside one another.", kMaxListDepth);
}

inline void check_height(std::size_t height, Position at) {
  if (height <= kMaxTreeHeight) return;
  throw CompileError(
      at, "this chain of operators, `else if`s, calls or defaults is past the limit of {} deep.",
      kMaxTreeHeight)
      .with_hint("Name its parts with `let`, or use `match` or `sum`.");
}

}  // namespace truehit::rule
