#include "engine/evaluate/default_trials.h"

#include <algorithm>

#include "engine/evaluate/control.h"

namespace truehit {
namespace {

constexpr std::uint64_t kFewestTrials = 100;

// A pilot of this many trials grows eightfold, until it has done enough work to judge by, or would
// be a noticeable part of the sample. Lanes are used poorly by a few trials, and long ones are
// rare.
constexpr std::uint64_t kFirstPilot = 64;
constexpr std::uint64_t kPilotGrowth = 8;
constexpr double kPilotShareOfWork = 0.02;
constexpr std::uint64_t kTrialsPerPilotTrial = 16;

std::uint64_t to_one_digit(std::uint64_t count) {
  std::uint64_t unit = 1;
  while (count / unit >= 10) unit *= 10;
  return (count + unit / 2) / unit * unit;
}

}  // namespace

bool has_unlimited_loop(const Program& program) {
  return std::ranges::count(program.loops, kNoLimit, &Loop::limit) > 0;
}

std::uint64_t affordable_trials(const Sampler& sampler, StreamKey key, std::uint64_t trials,
                                double seconds, const std::atomic<bool>& stop) {
  if (trials <= kFewestTrials) return trials;
  const std::uint64_t largest = std::min(kChunkTrials, trials / kTrialsPerPilotTrial);
  for (std::uint64_t size = kFirstPilot;; size *= kPilotGrowth) {
    const std::optional<double> work = sampler.counted_seconds(pilot_key(key), size, stop);
    if (!work) throw Interrupted();
    if (*work < kPilotShareOfWork * seconds && size * kPilotGrowth <= largest) continue;
    const double each = *work / static_cast<double>(size);
    if (each * static_cast<double>(trials) <= seconds) return trials;
    return std::clamp(to_one_digit(static_cast<std::uint64_t>(seconds / each)), kFewestTrials,
                      trials);
  }
}

}  // namespace truehit
