// The trials of a run that other workers roll.
//
// Workers share no memory, so none can wait for another. The run is made with the trials that have
// come in so far, at first none, and made again as more do. Each case is solved only once.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "engine/commands/run/trial_source.h"
#include "engine/text/json_writer.h"

namespace truehit::web {

class StagedTrials final : public TrialSource {
 public:
  // Whether a worker that has loaded only the request's paths would roll the same trials, all of
  // which are known beforehand.
  static bool can_serve(const RunRequest& request);

  // A list of the trials that each case has asked for.
  void write_orders(JsonWriter& json) const;

  void add(std::size_t case_index, const Tally& tally);
  void add_error(std::size_t case_index, std::uint64_t first_trial, std::string message);

  checkpoint::Record saved(const Batch::Entry& /*entry*/, std::uint64_t /*step*/) override {
    return {};
  }
  std::uint64_t generation() const override { return 0; }
  std::optional<Tally> roll(const Batch::Entry& entry, const TrialStep& step,
                            const StepHooks& hooks) override;
  ExactSolution* kept_solution(std::size_t case_index) override { return &solutions_[case_index]; }

 private:
  struct Order {
    std::string id;
    StreamKey key;
    std::uint64_t trials = 0;
    Tally rolled;
    std::map<std::uint64_t, std::string> errors;  // by the first trial of their slice
  };

  std::map<std::size_t, Order> orders_;  // these two by the case's index
  std::map<std::size_t, ExactSolution> solutions_;
};

}  // namespace truehit::web
