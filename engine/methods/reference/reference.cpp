#include "engine/methods/reference/reference.h"

#include <algorithm>
#include <bit>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/seed_seq.hpp>
#include <boost/random/uniform_int_distribution.hpp>
#include <cmath>
#include <utility>

#include "engine/methods/reference/bernoulli.h"
#include "engine/methods/reference/walker.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"

namespace truehit {
namespace {

// A batch's sums are rounded, so batches must start at fixed trials of a chunk: their size is a
// power of two. A rule with very many outputs gets shorter batches, to bound the memory.
std::uint64_t batch_trials_for(const Rule& rule) {
  constexpr std::uint64_t kMostListed = 1 << 22;
  constexpr std::uint64_t kLongestBatch = 4096;
  static_assert(kChunkTrials % kLongestBatch == 0);
  return std::min(kLongestBatch, kMostListed / std::bit_ceil(rule.outputs.size()));
}

class BoostDraws : public DrawSource {
 public:
  BoostDraws(StreamKey key, std::uint64_t chunk) {
    std::vector<std::uint32_t> words;
    for (const std::uint64_t part : {key.seed, key.case_hash, chunk}) {
      words.push_back(static_cast<std::uint32_t>(part));
      words.push_back(static_cast<std::uint32_t>(part >> 32));
    }
    boost::random::seed_seq seeds(words);
    generator_.seed(seeds);
  }

  double draw(const Expr& site, double a, double b) override {
    switch (site.draw) {
      case Draw::kChance: return reference::bernoulli(generator_, a) ? 1 : 0;
      case Draw::kRandint: return randint(a, b);
      case Draw::kDice: return dice(a, b);
      case Draw::kUniform: return uniform(a, b);
      case Draw::kNormal: return a + b * boost::random::normal_distribution<double>()(generator_);
    }
    return 0;
  }

 private:
  double randint(double low, double high) {
    const boost::random::uniform_int_distribution<std::int64_t> between(
        static_cast<std::int64_t>(low), static_cast<std::int64_t>(high));
    return static_cast<double>(between(generator_));
  }

  double dice(double n, double sides) {
    double total = 0;
    for (auto left = static_cast<std::int64_t>(n); left > 0; --left) total += randint(1, sides);
    return total;
  }

  // Boost's uniform_real_distribution never returns when the ends are equal, and has only 32 bits.
  // A continuous draw is never an end of its range, so one that rounds to an end moves inside.
  double uniform(double low, double high) {
    const double value = std::min(low + (high - low) * (randint(0, 0x1p53 - 1) * 0x1p-53), high);
    if (value == low) return std::nextafter(low, high);
    return value == high ? std::nextafter(high, low) : value;
  }

  boost::random::mt19937 generator_;
};

class ReferenceSampler : public Sampler {
 public:
  ReferenceSampler(const Rule& rule, Inputs inputs) : rule_(rule), inputs_(std::move(inputs)) {}

  std::optional<Tally> roll(StreamKey key, TrialRange range,
                            const std::atomic<bool>& stop) const override {
    reference::Walker walker(rule_, inputs_, {.stop = &stop});
    const std::uint64_t batch_trials = batch_trials_for(rule_);
    Tally tally;
    std::optional<BoostDraws> draws;
    try {
      while (tally.trials < range.count) {
        const std::uint64_t next = range.first + tally.trials;
        if (!draws || next % kChunkTrials == 0) draws.emplace(key, next / kChunkTrials);
        add_batch(tally, std::min(batch_trials, range.count - tally.trials), walker, *draws);
      }
    } catch (const reference::Stopped&) {
      return std::nullopt;
    }
    return tally;
  }

  std::optional<double> counted_seconds(StreamKey key, std::uint64_t trials,
                                        const std::atomic<bool>& stop) const override {
    constexpr double kStepSeconds = 5e-9;
    reference::Walker walker(rule_, inputs_, {.stop = &stop});
    BoostDraws draws(key, 0);
    std::uint64_t steps = 0;
    try {
      for (std::uint64_t i = 0; i < trials; ++i) {
        walker.trial(draws);
        steps += walker.steps();
      }
    } catch (const reference::Stopped&) {
      return std::nullopt;
    }
    return static_cast<double>(steps) * kStepSeconds;
  }

 private:
  void add_batch(Tally& tally, std::uint64_t trials, reference::Walker& walker,
                 DrawSource& draws) const {
    std::vector<std::vector<double>> values(rule_.outputs.size());
    for (std::uint64_t i = 0; i < trials; ++i) {
      const Trial& trial = walker.trial(draws);
      tally.cut_off += trial.cut_off ? 1 : 0;
      for (std::size_t output = 0; output < values.size(); ++output) {
        if (trial.outputs[output]) values[output].push_back(*trial.outputs[output]);
      }
    }
    tally.trials += trials;
    tally.outputs.resize(values.size());
    for (std::size_t output = 0; output < values.size(); ++output) {
      tally.outputs[output].add(values[output]);
    }
  }

  const Rule& rule_;
  Inputs inputs_;
};

// Writes a list's elements, or a record's fields, as InputValue::cells has them. Shared lists are
// written out each time, so it stops once it is past the limit on a list input.
void add_cells(const reference::Value& whole, std::vector<double>& cells) {
  for (const reference::Value& part : whole.parts()) {
    if (cells.size() > kMaxOperations) return;
    if (is_scalar(part.kind())) {
      cells.push_back(part.number() + 0.0);
      continue;
    }
    if (part.kind() == ValueKind::kList) cells.push_back(static_cast<double>(part.parts().size()));
    add_cells(part, cells);
  }
}

}  // namespace

Trial walk_trial(const Rule& rule, const Inputs& inputs, DrawSource& draws) {
  return reference::Walker(rule, inputs).trial(draws);
}

std::vector<std::optional<double>> closed_forms(const Rule& rule, const Inputs& inputs,
                                                std::vector<std::uint32_t>* inputs_read,
                                                const Reround* reround,
                                                std::optional<std::size_t> only_output) {
  // A short walk costs less than finding out what it can leave out.
  constexpr std::size_t kShortWalk = 10'000;
  reference::Hooks hooks{.inputs_read = inputs_read, .reround = reround, .most_steps = kShortWalk};
  try {
    return reference::Walker(rule, inputs, hooks).closed_forms();
  } catch (const reference::LongWalk&) {
    hooks.most_steps.reset();
  }
  const reference::Needless needless =
      reference::find_needless(rule, inputs, only_output, inputs_read);
  hooks.needless = &needless;
  return reference::Walker(rule, inputs, hooks).closed_forms();
}

std::optional<std::size_t> unrolled_steps(const Rule& rule, const Inputs& inputs,
                                          std::size_t most) {
  reference::Walker walker(rule, inputs, {.most_steps = most, .loops_once = true});
  BoostDraws draws({}, 0);
  try {
    walker.trial(draws);
  } catch (const reference::LongWalk&) {
    return std::nullopt;
  } catch (const InputError&) {
    return walker.steps();  // the fault is for the methods to report
  }
  return walker.steps();
}

double evaluate_query(const Rule& rule, const Inputs& inputs, const Query& query,
                      const Reround* reround) {
  return reference::Walker(rule, inputs, {.reround = reround}).query(query) + 0.0;
}

double effective_input(const Rule& rule, const Inputs& inputs, std::size_t index,
                       std::vector<std::uint32_t>* inputs_read) {
  return reference::Walker(rule, inputs, {.inputs_read = inputs_read})
             .input(index, rule.inputs[index].at) +
         0.0;
}

InputValue effective_list(const Rule& rule, const Inputs& inputs, std::size_t index) {
  reference::Walker walker(rule, inputs);
  InputValue list;
  const Input& input = rule.inputs[index];
  add_cells(walker.list_input(index, input.at), list.cells);
  if (list.cells.size() > kMaxOperations) {
    throw InputError(place_of(rule, input.at),
                     "written out, this list is past the limit of " +
                         std::to_string(kMaxOperations) + " values in a list input.",
                     "Make it with `let` instead, or shorten it.");
  }
  return list;
}

std::unique_ptr<DrawSource> make_reference_draws(StreamKey key) {
  return std::make_unique<BoostDraws>(key, 0);
}

void observe_trials(const Rule& rule, const Inputs& inputs, StreamKey key, WalkObserver& observer) {
  reference::Walker walker(rule, inputs, {.observer = &observer});
  BoostDraws draws(key, 0);
  while (observer.begin_trial()) walker.trial(draws);
}

std::unique_ptr<Sampler> make_reference_sampler(const Rule& rule, Inputs inputs) {
  return std::make_unique<ReferenceSampler>(rule, std::move(inputs));
}

}  // namespace truehit
