#include "engine/evaluate/evidence.h"

#include <algorithm>
#include <cmath>

#include "engine/evaluate/summary.h"

namespace truehit {

bool has_loose_bounds(const Program& program) {
  return std::ranges::any_of(program.code, [](const Instruction& instruction) {
    return instruction.code == Code::kLoop ||
           (instruction.code == Code::kDraw && instruction.draw == Draw::kNormal);
  });
}

double exact_slack(const ExactOutput& exact) {
  if (!exact.table.empty()) return analytic_slack(mean_magnitude(exact.table));
  // For a continuous output the root mean square stands in for the mean magnitude.
  return analytic_slack(std::hypot(exact.mean.value_or(0), std::sqrt(exact.variance.value_or(0))));
}

double Evidence::slack() const {
  if (has_table() || (exact != nullptr && exact->mean)) return exact_slack(*exact);
  const double sampled = output.kind == OutputKind::kMean ? mean_magnitude(shares_of(tally)) : 0;
  return analytic_slack(std::fmax(sampled, std::abs(formula.value_or(0))));
}

}  // namespace truehit
