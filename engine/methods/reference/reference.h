// The reference method: a slow, plain walk of the checked tree, which the fast methods must match.
// It throws an InputError for a refused case and a TrialError for a faulty trial.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/methods/tally/sampler.h"
#include "engine/rule/compile.h"
#include "engine/rule/inputs.h"
#include "engine/rule/tree.h"

namespace truehit {

// Where a walk gets its random numbers.
class DrawSource {
 public:
  virtual ~DrawSource() = default;

  // The value of the draw `site` with the arguments a and b, for which can_draw() holds.
  virtual double draw(const Expr& site, double a, double b) = 0;
};

struct Trial {
  std::vector<std::optional<double>> outputs;  // empty where `given` did not hold
  bool cut_off = false;

  bool operator==(const Trial&) const = default;
};

Trial walk_trial(const Rule& rule, const Inputs& inputs, DrawSource& draws);

// The value of each output's `formula`, where it has one.
std::vector<std::optional<double>> closed_forms(const Rule& rule, const Inputs& inputs);

// This overload adds each input that it reads to `inputs_read`. No other can change the values.
std::vector<std::optional<double>> closed_forms(const Rule& rule, const Inputs& inputs,
                                                std::vector<std::uint32_t>& inputs_read);

double evaluate_query(const Rule& rule, const Inputs& inputs, const Query& query);

// The value that a scalar input has in this case: the one given, or else its default.
double effective_input(const Rule& rule, const Inputs& inputs, std::size_t index);

// The draws that the reference sampler makes for a stream's first chunk.
std::unique_ptr<DrawSource> make_reference_draws(StreamKey key);

// Rolls with boost::random::mt19937 and Boost's distributions. `rule` must outlive it.
std::unique_ptr<Sampler> make_reference_sampler(const Rule& rule, Inputs inputs);

}  // namespace truehit
