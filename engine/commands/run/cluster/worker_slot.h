// One thread of a worker, which carries out one order of the leader at a time.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/commands/run/cluster/network.h"
#include "engine/commands/run/cluster/protocol.h"
#include "engine/commands/run/run_case.h"
#include "engine/commands/run/trial_source.h"

namespace truehit {

// What the slots of one worker share.
struct WorkerContext {
  Network& network;
  const Batch& batch;
  const RunOptions& options;
  const Settings& settings;
  Evaluator& evaluator;
  const std::atomic<bool>& closing;
};

// It is the source of its cases' trials, and serves one thread.
class WorkerSlot final : private TrialSource {
 public:
  // Waits for the leader's next message to this slot. Gives nothing once the worker is closing.
  using Inbox = std::function<std::optional<std::string>()>;

  WorkerSlot(const WorkerContext& context, Inbox inbox)
      : context_(context), inbox_(std::move(inbox)) {}

  // Carries out orders until a message is the answer to a long step, and gives that message.
  // Gives nothing once the worker is closing.
  std::optional<std::string> serve();

 private:
  checkpoint::Record saved(const Batch::Entry& entry, std::uint64_t step) override;
  std::uint64_t generation() const override { return generation_; }
  std::optional<Tally> roll(const Batch::Entry& entry, const TrialStep& step,
                            const StepHooks& hooks) override;

  void roll_slice(const RollOrder& order);
  void run_cases(ByteReader& order);
  std::optional<Tally> ask_leader(const TrialStep& step, const StepHooks& hooks);
  ByteWriter message(cluster::Kind kind) const;
  ByteWriter with_news(cluster::Kind kind);
  void send(const ByteWriter& out) const { context_.network.send(0, out.bytes()); }

  const WorkerContext& context_;
  Inbox inbox_;
  std::uint64_t number_ = 0;  // the leader's, for this slot

  // Of the cases in hand.
  bool has_checkpoint_ = false;
  std::uint64_t generation_ = 0;
  std::map<checkpoint::StepId, std::string> records_;
  RunCounts counts_;                                           // since the last news
  std::vector<std::pair<checkpoint::StepId, Tally>> unsaved_;  // likewise

  // The case of the last slice is kept, since a long case takes thousands of them.
  std::optional<Batch::Entry> entry_;
  std::optional<Evaluation> evaluation_;
  std::unique_ptr<Sampler> sampler_;
};

}  // namespace truehit
