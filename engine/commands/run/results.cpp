#include "engine/commands/run/results.h"

#include <algorithm>
#include <limits>

namespace truehit {

double FigureRange::width() const {
  return low && high ? *high - *low : std::numeric_limits<double>::infinity();
}

bool CaseResult::is_cut_off() const {
  return CutOff{cut_off, trials, cut_off_chance}.biases();
}

bool CaseResult::passed() const {
  const auto differs = [](const OutputResult& output) {
    return output.verdict == Verdict::kDiffers;
  };
  return error.empty() && !is_cut_off() && std::ranges::none_of(outputs, differs) &&
         std::ranges::all_of(claims, &ClaimResult::passed);
}

void RunSummary::add(const CaseResult& result) {
  ++cases;
  if (!result.passed()) ++failed;
  if (!result.error.empty()) ++errors;
  if (result.is_cut_off()) ++cut_off;
  if (result.precision && !result.precision->reached) ++imprecise;
  agree += std::ranges::count(result.outputs, Verdict::kAgrees, &OutputResult::verdict);
  differ += std::ranges::count(result.outputs, Verdict::kDiffers, &OutputResult::verdict);
  unchecked += std::ranges::count(result.outputs, Verdict::kUnchecked, &OutputResult::verdict);
  claims += result.claims.size();
  failed_claims += std::ranges::count(result.claims, false, &ClaimResult::passed);
  trials += static_cast<double>(result.trials);
}

int RunSummary::exit_status() const {
  if (interrupted) return 130;
  if (errors > 0) return 2;
  return failed > 0 ? 1 : 0;
}

}  // namespace truehit
