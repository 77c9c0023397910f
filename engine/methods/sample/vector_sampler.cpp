#include "engine/methods/sample/vector_sampler.h"

#include <utility>

#include "engine/methods/sample/machine.h"
#include "engine/methods/sample/optimize.h"
#include "engine/methods/sample/plan.h"

namespace truehit {
namespace {

class VectorSampler : public Sampler {
 public:
  explicit VectorSampler(Program program)
      : program_(sample::optimize(std::move(program))), plan_(sample::make_plan(program_)) {}

  std::optional<Tally> roll(StreamKey key, TrialRange range,
                            const std::atomic<bool>& stop) const override {
    return sample::Machine(program_, plan_, stop).roll(key, range);
  }

  std::optional<double> counted_seconds(StreamKey key, std::uint64_t trials,
                                        const std::atomic<bool>& stop) const override {
    return sample::Machine(program_, plan_, stop).counted_seconds(key, trials);
  }

 private:
  Program program_;
  sample::Plan plan_;
};

}  // namespace

std::unique_ptr<Sampler> make_vector_sampler(Program program) {
  return std::make_unique<VectorSampler>(std::move(program));
}

}  // namespace truehit
