#include "engine/methods/exact/slice/forecast.h"

#include <cmath>

namespace truehit::exact {
namespace {

// A step is counted if the guess at its table exceeds that at the present one by this many bits.
constexpr double kVastGrowth = 16;

// What a step costs for each row, on average over a rule that draws as it goes.
constexpr double kTicksPerRow = 15;

// Follows the table from reader to reader, until the guess says that it has shrunk.
double ticks_foreseen(std::span<const Step> ahead, double rows) {
  const double vast = ahead.front().table.bits + kVastGrowth;
  const double shrunk = std::log2(rows);
  double steps = 0;
  for (std::size_t i = 0; i < ahead.size() && ahead[i].table.bits >= shrunk;) {
    const TableGuess& table = ahead[i].table;
    if (table.bits >= vast) ++steps;
    if (table.next_reader == 0) break;
    i += table.next_reader;
  }
  return kTicksPerRow * rows * steps;
}

}  // namespace

void forecast(std::span<const Step> ahead, double rows, const Budget& budget) {
  const double ticks = ticks_foreseen(ahead, rows);
  if (ticks <= budget.left()) return;
  const Step& step = ahead.front();
  throw OverBudget{.needed = budget.spent() + ticks,
                   .foreseen = Sighting{step.value, rows, step.table.bits}};
}

bool would_fail_again(std::span<const Step> steps, const Sighting& seen, bool seeks_faults,
                      const Budget& budget) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    if (step.kind == Step::Kind::kSubproblem &&
        would_fail_again(step.body, seen, seeks_faults, budget)) {
      return true;
    }
    if (step.value != seen.step) continue;
    // A lower guess means that fewer values are alive there, so the table may be smaller.
    return seeks_faults || (step.table.bits >= seen.guessed_bits &&
                            ticks_foreseen(steps.subspan(i), seen.rows) > budget.left());
  }
  return false;
}

}  // namespace truehit::exact
