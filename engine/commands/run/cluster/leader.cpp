#include "engine/commands/run/cluster/leader.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>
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
unsigned read_greeting(unsigned rank, std::string_view greeting, const cluster::Terms& terms) {
  ByteReader in(greeting);
  if (in.word() != cluster::kReady) {
    throw InputError(fmt::format(
        "rank {} could not start. Every rank must find the same files at the same paths.\n{}", rank,
        in.text()));
  }
  const auto slots = static_cast<unsigned>(in.word());
  std::string changed = terms.trials.differences(Fingerprint::read(in));
  if (changed.empty() && in.word() != terms.judging) {
    changed = "the claims, the notes or the options of the run";
  }
  if (!changed.empty()) {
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

unsigned Leader::gather(const cluster::Terms& terms, unsigned threads) {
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
    offered.push_back(read_greeting(rank, greetings_[rank], terms));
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

// An order that was stopped may still be answered, but after a stop no order takes its slot.
Leader::Lease::Lease(Leader& leader, const std::atomic<bool>& stop) : leader_(leader), stop_(stop) {
  std::unique_lock lock(leader.mutex_);
  const std::thread::id thread = std::this_thread::get_id();
  const bool has_slot = leader.held_slots_.contains(thread);
  is_held_ = wait_unless_stopped(leader.changed_, lock, stop,
                                 [&] { return has_slot || !leader.free_slots_.empty(); });
  if (!is_held_) return;
  if (!has_slot) {
    leader.held_slots_[thread] = leader.free_slots_.front();
    leader.free_slots_.pop_front();
    is_outermost_ = true;
  }
  slot_ = leader.held_slots_[thread];
}

Leader::Lease::~Lease() {
  if (!is_outermost_) return;
  const std::scoped_lock lock(leader_.mutex_);
  leader_.held_slots_.erase(std::this_thread::get_id());
  leader_.free_slots_.push_back(slot_);
  leader_.changed_.notify_one();
}

std::optional<std::string> Leader::Lease::ask(cluster::Kind kind, const ByteWriter& body) const {
  if (stop_) return std::nullopt;
  Slot& slot = leader_.slots_[slot_];
  leader_.network_.send(slot.rank, ByteWriter().word(kind).word(slot_).bytes() + body.bytes());

  std::unique_lock lock(leader_.mutex_);
  const std::optional<std::string>& farewell = leader_.farewells_[slot.rank];
  const auto has_news = [&] { return slot.reply || farewell; };
  if (!wait_unless_stopped(slot.replied, lock, stop_, has_news)) return std::nullopt;
  std::optional<std::string> reply = std::exchange(slot.reply, std::nullopt);
  const auto failure = [&](std::string_view why) {
    return SystemError(fmt::format("rank {} failed: {}", slot.rank, why));
  };
  if (!reply) throw failure(farewell.value_or(""));
  ByteReader in(*reply);
  if (in.word() != cluster::kFailed) return reply;
  in.word();
  throw failure(in.text());
}

std::optional<Tally> Leader::roll(const Sampler& local, const RollOrder& order,
                                  const std::atomic<bool>& stop) {
  const Lease lease(*this, stop);
  if (!lease) return std::nullopt;
  if (lease.is_local()) return local.roll(order.key, order.range, stop);
  ByteWriter out;
  cluster::write_order(out, order);
  const std::optional<std::string> reply = lease.ask(cluster::kRoll, out);
  if (!reply) return std::nullopt;
  ByteReader in(*reply);
  const std::uint64_t kind = in.word();
  in.word();
  if (kind == cluster::kTrialError) throw TrialError(std::string(in.text()));
  return in.tally();
}

}  // namespace truehit
