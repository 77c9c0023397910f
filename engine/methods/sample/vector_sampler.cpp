#include "engine/methods/sample/vector_sampler.h"

#include <utility>

#include "engine/methods/sample/machine.h"
#include "engine/methods/sample/optimize.h"
#include "engine/methods/sample/plan.h"

namespace truehit {
namespace {

class VectorSampler : public Sampler {
 public:
  explicit VectorSampler(Program program, std::span<const TrialColumn> columns = {})
      : program_(sample::optimize(std::move(program))),
        plan_(sample::make_plan(program_)),
        columns_(columns) {
    if (columns.empty()) return;
    for (sample::Step& step : plan_.steps) {
      if (step.kind == sample::Step::Kind::kCount) step.kind = sample::Step::Kind::kRecord;
    }
  }

  std::optional<Tally> roll(StreamKey key, TrialRange range,
                            const std::atomic<bool>& stop) const override {
    sample::Machine machine(program_, plan_, stop);
    machine.record_to(columns_);
    return machine.roll(key, range);
  }

  std::optional<double> counted_seconds(StreamKey key, std::uint64_t trials,
                                        const std::atomic<bool>& stop) const override {
    sample::Machine machine(program_, plan_, stop);
    machine.record_to(columns_);
    return machine.counted_seconds(key, trials);
  }

 private:
  Program program_;
  sample::Plan plan_;
  std::span<const TrialColumn> columns_;
};

}  // namespace

std::unique_ptr<Sampler> make_vector_sampler(Program program) {
  return std::make_unique<VectorSampler>(std::move(program));
}

std::unique_ptr<Sampler> make_recording_sampler(Program program,
                                                std::span<const TrialColumn> columns) {
  return std::make_unique<VectorSampler>(std::move(program), columns);
}

}  // namespace truehit
