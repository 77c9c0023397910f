// The reference method: a slow, plain walk of the checked tree, which the fast methods must match.
// It throws an InputError for a refused case and a TrialError for a faulty trial.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "engine/methods/reference/value.h"
#include "engine/methods/tally/sampler.h"
#include "engine/rule/compile.h"
#include "engine/rule/tree.h"

namespace truehit {

// Where a walk gets its random numbers.
class DrawSource {
 public:
  virtual ~DrawSource() = default;

  // The value of the draw `site` with the arguments a and b, for which can_draw() holds. A pool,
  // an exploding die, a pick or a deal is the site of each of its rolls.
  virtual double draw(const Expr& site, double a, double b) = 0;
};

struct Trial {
  std::vector<std::optional<double>> outputs;  // empty where `given` did not hold
  bool cut_off = false;

  bool operator==(const Trial&) const = default;
};

// Watches the walk as it rolls trials. It must not keep the values that it is shown.
class WalkObserver {
 public:
  using Value = reference::Value;

  virtual ~WalkObserver() = default;

  // Returns whether to roll another trial.
  virtual bool begin_trial() = 0;
  virtual void end_trial(std::span<const Value> top_level_slots, std::size_t steps) = 0;

  // `rolled` is told of each roll of a pool, an exploding die, a pick or a deal, and then `drew` of
  // the whole draw.
  virtual void rolled(double result) = 0;
  virtual void drew(const Expr& site, std::span<const Value> arguments, const Value& result) = 0;

  virtual void operated(const Expr& site, double first_operand) = 0;

  // Of a name or an output. For `xs[2][1] = value`, `path` is {1, 0}.
  virtual void assigned(const Statement& statement, std::span<const std::size_t> path,
                        const Value& value) = 0;

  virtual void entered(const Expr& call) = 0;  // after its arguments are worked out
  virtual void returned(const Expr& call, const Value& result) = 0;
};

Trial walk_trial(const Rule& rule, const Inputs& inputs, DrawSource& draws);

// Gives the value to go on with, in place of an operation's usual `result`.
using Reround = std::function<double(Operator op, double a, double b, double result)>;

// The value of each output's `formula`, where it has one. Adds each input that it reads to
// `inputs_read`, if given. No other input can change the values. With `only_output`, the others
// may be left empty, though their faults still count.
std::vector<std::optional<double>> closed_forms(const Rule& rule, const Inputs& inputs,
                                                std::vector<std::uint32_t>* inputs_read = nullptr,
                                                const Reround* reround = nullptr,
                                                std::optional<std::size_t> only_output = {});

// The steps of one trial in which each `while` that a draw steers makes one pass, or nothing if
// they pass `most`. The case's program is about as long, and takes far longer to bind.
std::optional<std::size_t> unrolled_steps(const Rule& rule, const Inputs& inputs, std::size_t most);

double evaluate_query(const Rule& rule, const Inputs& inputs, const Query& query,
                      const Reround* reround = nullptr);

// The value that a scalar input has in this case: the one given, or else its default.
double effective_input(const Rule& rule, const Inputs& inputs, std::size_t index,
                       std::vector<std::uint32_t>* inputs_read = nullptr);

// The same for a list, with the fields that its records leave out filled in.
InputValue effective_list(const Rule& rule, const Inputs& inputs, std::size_t index);

// The draws that the reference sampler makes for a stream's first chunk.
std::unique_ptr<DrawSource> make_reference_draws(StreamKey key);

// Rolls the trials that the reference sampler starts with under `key`.
void observe_trials(const Rule& rule, const Inputs& inputs, StreamKey key, WalkObserver& observer);

// Rolls with boost::random::mt19937 and Boost's distributions. `rule` must outlive it.
std::unique_ptr<Sampler> make_reference_sampler(const Rule& rule, Inputs inputs);

}  // namespace truehit
