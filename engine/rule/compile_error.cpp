#include "engine/rule/compile_error.h"

#include <fmt/format.h>

#include "engine/rule/limits.h"

namespace truehit::rule {

void check_nesting(std::size_t depth, Position at) {
  if (depth <= kMaxNesting) return;
  throw CompileError(at, fmt::format("this is nested past the limit of {} deep.", kMaxNesting));
}

void check_height(std::size_t height, Position at) {
  if (height <= kMaxTreeHeight) return;
  throw CompileError(
      at,
      fmt::format(
          "this chain of operators, `else if`s, calls or defaults is past the limit of {} deep.",
          kMaxTreeHeight),
      "Name its parts with `let`, or use `match` or `sum`.");
}

}  // namespace truehit::rule
