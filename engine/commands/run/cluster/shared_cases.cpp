#include "engine/commands/run/cluster/shared_cases.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "engine/commands/run/checkpoint/checkpoint.h"
#include "engine/commands/run/cluster/leader.h"
#include "engine/commands/run/cluster/result_bytes.h"

namespace truehit {
namespace {

using CaseResults = std::vector<std::optional<CaseResult>>;  // empty where the run was stopped

// Cuts the batch into orders, each sized by the pace of the last reply.
class OrderSizer {
 public:
  struct Cases {
    std::size_t first = 0;
    std::size_t count = 0;
  };

  explicit OrderSizer(std::size_t cases) : cases_(cases) {}

  // Each number is asked for once, in any order. Those past the end of the batch have no cases.
  Cases order(std::size_t number) {
    const std::scoped_lock lock(mutex_);
    for (; next_number_ <= number; ++next_number_) {
      // Orders shrink towards the end, so that all slots finish together.
      const std::size_t left = cases_ - next_case_;
      const std::size_t fair_share = left / (kOrdersPerSlot * threads_at_work());
      const std::size_t count =
          std::min(left, std::max<std::size_t>(1, std::min(size_, fair_share)));
      cut_[next_number_] = {next_case_, count};
      next_case_ += count;
    }
    return cut_.extract(number).mapped();
  }

  // Results wait for their turn at the sink, so an order is bounded in bytes as well as in time.
  void note_reply(std::size_t cases, std::chrono::duration<double> time, std::size_t bytes) {
    constexpr double kOrderBytes = 1 << 17;
    const double growth =
        std::min({cluster::kOrderTime / time, kOrderBytes / static_cast<double>(bytes), 4.0});
    const std::scoped_lock lock(mutex_);
    size_ = static_cast<std::size_t>(growth * static_cast<double>(cases));
  }

 private:
  static constexpr std::size_t kOrdersPerSlot = 16;

  std::size_t cases_;
  std::mutex mutex_;  // guards all below
  std::size_t size_ = 1;
  std::size_t next_number_ = 0;
  std::size_t next_case_ = 0;
  std::map<std::size_t, Cases> cut_;  // and not yet asked for
};

class CaseSharer {
 public:
  CaseSharer(Leader& leader, const Batch& batch, const CaseContext& context,
             MainTrialSource& trials)
      : leader_(leader), batch_(batch), context_(context), trials_(trials), sizer_(batch.size()) {}

  std::optional<CaseResults> run_order(std::size_t number) {
    const OrderSizer::Cases cases = sizer_.order(number);
    if (cases.count == 0) return std::nullopt;
    CaseResults results(cases.count);
    const std::size_t done = run_some(cases.first, results);
    for_each_index(cases.count - done, [&](std::size_t left) {
      run_some(cases.first + done + left, std::span(results).subspan(done + left, 1));
    });
    return results;
  }

 private:
  using Clock = std::chrono::steady_clock;

  // Gives how many of the cases need no more work, which is at least one.
  std::size_t run_some(std::size_t first, std::span<std::optional<CaseResult>> results) {
    const Leader::Lease lease(leader_, context_.stop);
    if (!lease) return results.size();
    if (!lease.is_local()) {
      // A worker leaves a case that is refused, so that the error is thrown here with all its
      // parts.
      if (const std::size_t done = run_elsewhere(lease, first, results); done > 0) return done;
    }
    const Clock::time_point start = Clock::now();
    std::size_t done = 0;
    do {
      results[done] = run_case(batch_[first + done], context_);
    } while (++done < results.size() && !context_.stop &&
             Clock::now() - start < cluster::kLongestOrder);
    return done;
  }

  std::size_t run_elsewhere(const Leader::Lease& lease, std::size_t first,
                            std::span<std::optional<CaseResult>> results) {
    const Clock::time_point start = Clock::now();
    std::optional<std::string> reply = lease.ask(cluster::kCases, order_of(first, results.size()));
    while (reply) {
      ByteReader in(*reply);
      const std::uint64_t kind = in.word();
      in.word();
      take_news(in);
      if (kind == cluster::kJudged) {
        std::size_t done = 0;
        for (; in.left() > 0; ++done) results[done] = cluster::read_result(in);
        sizer_.note_reply(done, Clock::now() - start, reply->size());
        return done;
      }
      const std::optional<ByteWriter> answer = roll_step(in);
      if (!answer) break;
      reply = lease.ask(cluster::kStepDone, *answer);
    }
    return results.size();
  }

  ByteWriter order_of(std::size_t first, std::size_t count) {
    ByteWriter out;
    out.word(first).word(first + count).real(context_.levels.test).real(context_.levels.interval);
    Checkpoint* file = trials_.checkpoint();
    out.word(file != nullptr ? 1 : 0).word(trials_.generation());
    if (file == nullptr) return out;
    for (const checkpoint::StepId id : file->steps_of(first, first + count)) {
      const checkpoint::Record record = trials_.saved(batch_[id.case_index], id.step);
      out.word(id.case_index).word(id.step);
      out.text(checkpoint::record_bytes(id, record.tally, record.missed));
    }
    return out;
  }

  void take_news(ByteReader& in) {
    for (std::atomic<std::uint64_t>* count : context_.counts.all()) *count += in.word();
    for (std::uint64_t records = in.word(); records > 0; --records) {
      const checkpoint::StepId id{in.word(), in.word()};
      trials_.checkpoint()->save(id, in.tally());
    }
    context_.offer_progress();
  }

  // Gives nothing if the run was stopped.
  std::optional<ByteWriter> roll_step(ByteReader& in) {
    const std::uint64_t number = in.word();
    const RollOrder order = cluster::read_order(in);
    const Batch::Entry entry = batch_[order.case_index];
    Evaluation evaluation(entry.rule, entry.source.inputs);
    const std::unique_ptr<Sampler> sampler = evaluation.make_sampler(context_.options.sampler_kind);
    std::uint64_t read_back = 0;
    std::atomic<std::uint64_t> rolled = 0;
    const auto show = [&](std::uint64_t trials) {
      context_.counts.trials_done += trials;
      context_.offer_progress();
    };
    const StepHooks hooks{.sampler = [&]() -> const Sampler& { return *sampler; },
                          .rolled =
                              [&](std::uint64_t trials) {
                                rolled += trials;
                                show(trials);
                              },
                          .read_back = [&](std::uint64_t trials) { show(read_back = trials); }};
    ByteWriter out;
    try {
      const std::optional<Tally> tally =
          trials_.roll(entry, {{order.case_index, number}, order.key, order.range}, hooks);
      if (!tally) return std::nullopt;
      out.word(read_back).word(rolled).word(cluster::kRolled).tally(*tally);
    } catch (const TrialError& error) {
      out.word(read_back).word(rolled).word(cluster::kTrialError).text(error.what());
    }
    return out;
  }

  Leader& leader_;
  const Batch& batch_;
  const CaseContext& context_;
  MainTrialSource& trials_;
  OrderSizer sizer_;
};

}  // namespace

void share_cases(Leader& leader, const Batch& batch, const CaseContext& context,
                 MainTrialSource& trials, const std::function<void(const CaseResult&)>& take) {
  CaseSharer sharer(leader, batch, context, trials);
  stream_in_order<CaseResults>(
      batch.size(), context.stop, [&](std::size_t number) { return sharer.run_order(number); },
      [&](const CaseResults& results) {
        for (const std::optional<CaseResult>& result : results) {
          if (result) take(*result);
        }
      });
}

}  // namespace truehit
