// A worker's side of run().
#include <memory>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/cluster/worker.h"
#include "engine/commands/run/run.h"
#include "engine/commands/run/run_fingerprint.h"
#include "engine/evaluate/evaluation.h"
#include "engine/evaluate/scheduler.h"

namespace truehit {
namespace {

// A slot keeps its last case, since a long case takes thousands of orders.
struct ServedCase {
  ServedCase(const Batch& batch, std::size_t case_index, SamplerKind sampler_kind)
      : index(case_index),
        entry(batch[index]),
        evaluation(entry.rule, entry.source.inputs),
        sampler(evaluation.make_sampler(sampler_kind)) {}

  std::size_t index;
  Batch::Entry entry;
  Evaluation evaluation;
  std::unique_ptr<Sampler> sampler;
};

}  // namespace

void serve(std::span<const Scenario> scenarios, const RunOptions& options, const Settings& settings,
           Worker& worker) {
  const Batch batch(scenarios, options);
  const unsigned threads = settings.thread_count();
  const unsigned slots = worker.slots(threads);
  const auto roll = [&, served = std::shared_ptr<ServedCase>()](
                        const RollOrder& order, const std::atomic<bool>& stop) mutable {
    if (!served || served->index != order.case_index) {
      served = std::make_shared<ServedCase>(batch, order.case_index, options.sampler_kind);
    }
    if (slots == threads) return served->sampler->roll(order.key, order.range, stop);
    std::optional<Tally> tally;
    with_threads((threads + slots - 1) / slots, [&] {
      tally = roll_in_parallel(*served->sampler, order.key, order.range, stop, [](auto) {});
    });
    return tally;
  };
  worker.serve(fingerprint_of(batch, options, settings), slots, roll);
}

}  // namespace truehit
