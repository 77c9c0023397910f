// A worker's side of run().
#include <memory>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/case_roller.h"
#include "engine/commands/run/cluster/worker.h"
#include "engine/commands/run/run.h"
#include "engine/commands/run/run_fingerprint.h"
#include "engine/evaluate/bound_case.h"
#include "engine/evaluate/scheduler.h"

namespace truehit {
namespace {

// A slot keeps its last case, since the orders of a long one come in their thousands.
struct ServedCase {
  ServedCase(const Batch& batch, std::size_t case_index, SamplerKind sampler_kind)
      : index(case_index),
        entry(batch[index]),
        bound(entry.rule, entry.source),
        sampler(make_case_sampler(sampler_kind, bound.program, entry.source)) {}

  std::size_t index;
  Batch::Entry entry;
  BoundCase bound;
  std::unique_ptr<Sampler> sampler;
};

}  // namespace

void serve(std::span<const Scenario> scenarios, const RunOptions& options, Worker& worker) {
  const Batch batch(scenarios, options);
  const unsigned threads = options.threads > 0 ? options.threads : default_threads();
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
  worker.serve(fingerprint_of(scenarios, options), slots, roll);
}

}  // namespace truehit
