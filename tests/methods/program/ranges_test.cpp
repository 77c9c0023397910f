#include "engine/methods/program/ranges.h"

#include <cmath>
#include <vector>

#include "engine/methods/program/evaluate.h"
#include "engine/methods/reference/arithmetic.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

std::vector<Range> small_ranges() {
  std::vector<Range> ranges;
  for (const Interval ends : {Interval{-7, -2}, {-3, 0}, {-2, 5}, {0, 0}, {0, 1}, {2, 2}, {1, 7}}) {
    ranges.push_back({ends, true});
    ranges.push_back({ends, false});
  }
  return ranges;
}

std::vector<double> values_in(const Range& range) {
  const double step = range.whole ? 1 : 0.25;
  std::vector<double> values;
  for (int i = 0; range.low + i * step <= range.high; ++i) values.push_back(range.low + i * step);
  return values;
}

// How many results of the reference arithmetic contradict the folded value or the inferred range.
int contradictions(Operator op, const Range& first, const Range& second) {
  const Program program{.code = {{.range = first}, {.range = second}}};
  Instruction instruction{.code = Code::kOperation, .op = op, .operands = {0, 1}};
  program::infer_range(program, instruction);
  const Range& range = instruction.range;
  int count = 0;
  for (const double a : values_in(first)) {
    for (const double b : values_in(second)) {
      const double result = reference::apply(op, a, b);
      const bool inside = range.contains(result) && (!range.whole || result == std::floor(result));
      count +=
          !(std::isfinite(result) ? inside && result == evaluate(op, a, b) : instruction.may_fail);
    }
  }
  return count;
}

}  // namespace

TEST_CASE("every operator folds as the reference does, and stays inside its inferred range") {
  for (const Operator op : kAllOperators) {
    for (const Range& a : small_ranges()) {
      for (const Range& b : is_unary(op) ? std::vector{program::exactly(0)} : small_ranges()) {
        CAPTURE(traits(op).name, a.low, a.high, a.whole, b.low, b.high, b.whole);
        CHECK(contradictions(op, a, b) == 0);
      }
    }
  }
}

}  // namespace truehit::test
