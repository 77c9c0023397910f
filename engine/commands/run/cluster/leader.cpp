#include "engine/commands/run/cluster/leader.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include "engine/text/error.h"

namespace truehit {
namespace {

// Polls `stop`, since the signal handler that sets it cannot wake a thread. False on a stop.
bool wait_unless_stopped(std::condition_variable& event, std::unique_lock<std::mutex>& lock,
                         const std::atomic<bool>& stop, const std::function<bool()>& is_ready) {
  while (!stop) {
    if (event.wait_for(lock, std::chrono::milliseconds(50), is_ready)) return true;
  }
  return false;
}

// The number of slots that a worker offers.
unsigned read_greeting(unsigned rank, std::string_view greeting, const Fingerprint& fingerprint) {
  ByteReader in(greeting);
  if (in.word() != cluster::kReady) {
    throw InputError(fmt::format(
        "rank {} could not start. Every rank must find the same files at the same paths.\n{}", rank,
        in.text()));
  }
  const auto slots = static_cast<unsigned>(in.word());
  if (const std::string changed = fingerprint.differences(Fingerprint::read(in));
      !changed.empty()) {
    throw InputError(fmt::format("rank {} differs from rank 0 in {}.", rank, changed),
                     "Give every rank the same program, command and files.");
  }
  return slots;
}

}  // namespace

Leader::Leader(Network& network)
    : network_(network),
      greetings_(network.size()),
      farewells_(network.size()),
      listener_([this] { listen(); }) {}

Leader::~Leader() {
  for (unsigned rank = 1; rank < network_.size(); ++rank) {
    network_.send(rank, ByteWriter().word(cluster::kDismissed).bytes());
  }
  listener_.join();
}

void Leader::listen() {
  for (unsigned present = network_.size() - 1; present > 0;) {
    Network::Message message = network_.receive();
    ByteReader in(message.bytes);
    const std::uint64_t kind = in.word();
    if (kind == cluster::kGone) --present;
    const std::scoped_lock lock(mutex_);
    if (greetings_[message.from].empty()) {
      greetings_[message.from] = std::move(message.bytes);
      changed_.notify_all();
    } else if (kind == cluster::kGone) {
      farewells_[message.from] = in.text();
    } else {
      Slot& slot = slots_.at(in.word());
      slot.reply = std::move(message.bytes);
      slot.replied.notify_one();
    }
  }
}

unsigned Leader::gather(const Fingerprint& fingerprint, unsigned threads) {
  const unsigned ranks = network_.size();
  if (ranks > cluster::kMostSlots) {
    throw InputError(
        fmt::format("{} ranks are more than the limit of {}.", ranks, cluster::kMostSlots),
        "Start one on each machine: it uses every core.");
  }
  std::unique_lock lock(mutex_);
  std::vector<unsigned> offered{cluster::slots_of_rank(threads, ranks)};
  for (unsigned rank = 1; rank < ranks; ++rank) {
    changed_.wait(lock, [&] { return !greetings_[rank].empty(); });
    offered.push_back(read_greeting(rank, greetings_[rank], fingerprint));
  }
  // The ranks take turns in the queue, so that even a few orders reach all of them.
  for (unsigned turn = 0; turn < std::ranges::max(offered); ++turn) {
    for (unsigned rank = 0; rank < ranks; ++rank) {
      if (turn >= offered[rank]) continue;
      free_slots_.push_back(slots_.size());
      slots_.emplace_back().rank = rank;
    }
  }
  return static_cast<unsigned>(slots_.size());
}

std::optional<Tally> Leader::roll(const Sampler& local, const RollOrder& order,
                                  const std::atomic<bool>& stop) {
  std::unique_lock lock(mutex_);
  if (!wait_unless_stopped(changed_, lock, stop, [&] { return !free_slots_.empty(); })) return {};
  const std::size_t slot = free_slots_.front();
  free_slots_.pop_front();
  const bool is_local = slots_[slot].rank == 0;
  lock.unlock();

  // An order that was stopped may still be answered, but after a stop no order takes its slot.
  const auto release = [slot](Leader* leader) {
    const std::scoped_lock relock(leader->mutex_);
    leader->free_slots_.push_back(slot);
    leader->changed_.notify_one();
  };
  const std::unique_ptr<Leader, decltype(release)> lease(this, release);
  return is_local ? local.roll(order.key, order.range, stop) : roll_elsewhere(slot, order, stop);
}

std::optional<Tally> Leader::roll_elsewhere(std::size_t slot, const RollOrder& order,
                                            const std::atomic<bool>& stop) {
  const unsigned rank = slots_[slot].rank;
  ByteWriter out;
  out.word(cluster::kRoll).word(slot).word(order.case_index);
  out.word(order.key.seed).word(order.key.case_hash);
  network_.send(rank, out.word(order.range.first).word(order.range.count).bytes());

  std::unique_lock lock(mutex_);
  std::optional<std::string>& awaited = slots_[slot].reply;
  const std::optional<std::string>& farewell = farewells_[rank];
  const auto has_news = [&] { return awaited || farewell; };
  if (!wait_unless_stopped(slots_[slot].replied, lock, stop, has_news)) return std::nullopt;
  if (!awaited) throw SystemError(fmt::format("rank {} failed: {}", rank, farewell.value_or("")));
  const std::string reply = std::exchange(awaited, std::nullopt).value_or("");
  lock.unlock();

  ByteReader in(reply);
  const std::uint64_t kind = in.word();
  in.word();
  if (kind == cluster::kRolled) return in.tally();
  if (kind == cluster::kTrialError) throw TrialError(std::string(in.text()));
  throw SystemError(fmt::format("rank {} failed: {}", rank, in.text()));
}

}  // namespace truehit
