#include "tools/web/wasm/staged_trials.h"

#include <utility>

namespace truehit::web {

bool StagedTrials::can_serve(const RunRequest& request) {
  const RunOptions& options = request.options;
  return request.subject.set.empty() && !request.subject.rule && !request.baseline &&
         options.precision == 0 && options.sampler_kind == SamplerKind::kVector;
}

// A key's words are text, since JavaScript's numbers have only 53 bits.
void StagedTrials::write_orders(JsonWriter& json) const {
  json.open_array();
  for (const auto& [index, order] : orders_) {
    json.open_object().field("index", index).field("id", order.id).field("trials", order.trials);
    json.field("seed", std::to_string(order.key.seed));
    json.field("hash", std::to_string(order.key.case_hash)).close_object();
  }
  json.close_array();
}

void StagedTrials::add(std::size_t case_index, const Tally& tally) {
  orders_.at(case_index).rolled.merge(tally);
}

void StagedTrials::add_error(std::size_t case_index, std::uint64_t first_trial,
                             std::string message) {
  orders_.at(case_index).errors[first_trial] = std::move(message);
}

std::optional<Tally> StagedTrials::roll(const Batch::Entry& entry, const TrialStep& step,
                                        const StepHooks& hooks) {
  const Order& order =
      orders_.try_emplace(entry.index, Order{entry.source.id, step.key, step.range.count})
          .first->second;
  if (!order.errors.empty()) throw TrialError(order.errors.begin()->second);
  hooks.rolled(step.range.count);  // so that the run's progress is that of its cases
  return order.rolled;
}

}  // namespace truehit::web
