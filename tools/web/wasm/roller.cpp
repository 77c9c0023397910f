#include "tools/web/wasm/roller.h"

#include "engine/evaluate/control.h"

namespace truehit::web {

Tally Roller::roll(const std::string& id, StreamKey key, TrialRange range) {
  for (std::size_t index = indices_.size(); index < scenario_.case_count(); ++index) {
    indices_.emplace(scenario_.case_id(index), index);
  }
  if (!sampler_ || case_.id != id) {
    sampler_.reset();
    case_ = scenario_.make_case(indices_.at(id));
    sampler_ =
        evaluation_.emplace(*scenario_.rule, case_.inputs).make_sampler(SamplerKind::kVector);
  }
  return sampler_->roll(key, range, Control().stop_flag()).value();
}

}  // namespace truehit::web
