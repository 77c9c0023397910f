#include "engine/methods/exact/chains/state_space.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

namespace truehit::exact {
namespace {

constexpr std::uint32_t kNoState = std::numeric_limits<std::uint32_t>::max();

// A batch of states that costs about this much stays in the cache, and has little overhead.
constexpr double kTicksPerBatch = 1e6;

}  // namespace

StateSpace::StateSpace(const Propagator& outer, const Step& step, const Factor& entry,
                       std::vector<LoopVariable> rewards, Budget& budget)
    : step_(step),
      budget_(budget),
      origin_(outer.analysis_.origin),
      body_(outer.analysis_, 0, outer.max_tail_, outer.prune_below_, budget, peaks_),
      rewards_(std::move(rewards)),
      after_pass_{origin_, step.loop->again},
      index_(64, kNoState),
      chain_{.rewards = rewards_.size()},
      cuts_(outer.cuts_.size()) {
  const LoopSlice& loop = *step.loop;
  const ValueUses& uses = *outer.uses_;
  budget.spend(2000 + 2 * outer.analysis_.values.size());
  body_.use_chains(uses, outer.detail_);
  body_.neglected_ = 0;  // `outer` counts what the program itself left out
  for (const ValueId id : loop.invariants) {
    if (entry.find(id) == nullptr) {
      body_.joint_.set_known(id, outer.joint_.known(id));
      continue;
    }
    parts_.push_back({{.carried = id, .next = id}, uses.cap(id), true});
    after_pass_.push_back(id);
  }
  for (const LoopVariable& v : loop.variables) {
    after_pass_.push_back(v.next);
    if (std::ranges::count(rewards_, v.carried, &LoopVariable::carried) > 0) continue;
    const auto cap = [&](ValueId id) { return id == kFalse ? -HUGE_VAL : uses.cap(id); };
    // A limit can make results of the values in any state.
    parts_.push_back({v, std::max(cap(v.carried), cap(v.result)),
                      v.carried != kFalse || loop.limit != kNoLimit});
  }
  key_.resize(parts_.size() + 1);

  std::vector<Cells> cells(parts_.size());
  std::ranges::transform(parts_, cells.begin(), [&](const Part& part) {
    return body_.joint_.cells(entry, part.variable.carried);
  });
  budget.spend(entry.rows() * (20 + 4 * key_.size()));
  starts_.resize(entry.rows());
  for (std::size_t row = 0; row < entry.rows(); ++row) {
    starts_[row] = find_or_add(cells, row, true, 0);
  }
}

// The slot of the index that holds this key's state, or else is free for it.
std::size_t StateSpace::slot_for(const double* key) const {
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < key_.size(); ++i) {
    hash ^= std::bit_cast<std::uint64_t>(key[i]);
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
  }
  std::size_t slot = hash >> (64 - std::countr_zero(index_.size()));
  while (index_[slot] != kNoState && !std::equal(key, key + key_.size(), key_of(index_[slot]))) {
    slot = (slot + 1) & (index_.size() - 1);
  }
  return slot;
}

std::uint32_t StateSpace::find_or_add(std::span<const Cells> cells, std::size_t row, bool runs,
                                      std::uint32_t passes) {
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const bool matters = runs ? parts_[i].tells_states : parts_[i].variable.result != kFalse;
    if (matters && is_continuous(cells[i][row])) throw Unsolved("a loop's state is continuous");
    key_[i] = matters ? std::min(cells[i][row], parts_[i].cap) + 0.0 : 0;
  }
  key_.back() = runs ? 1 : 0;
  const std::size_t slot = slot_for(key_.data());
  if (index_[slot] != kNoState) return index_[slot];

  if (runs && passes >= step_.loop->limit) throw Unsolved("a loop's state is past its limit");
  budget_.spend(60 + 8 * key_.size());
  budget_.hold(64 + 16 * key_.size());
  const auto state = static_cast<std::uint32_t>(passes_to_.size());
  index_[slot] = state;
  keys_.insert(keys_.end(), key_.begin(), key_.end());
  passes_to_.push_back(passes);
  last_into_.push_back(0);
  running_ += runs ? 1 : 0;
  if (2 * passes_to_.size() > index_.size()) {
    index_.assign(2 * index_.size(), kNoState);
    for (std::uint32_t known = 0; known <= state; ++known) index_[slot_for(key_of(known))] = known;
  }
  return state;
}

double StateSpace::value_in(std::uint32_t state, ValueId result) const {
  const auto part =
      std::ranges::find(parts_, result, [](const Part& p) { return p.variable.result; });
  return key_of(state)[part - parts_.begin()];
}

double StateSpace::ticks_for(std::size_t states) const {
  return budget_.spent() * static_cast<double>(std::max(states, running_)) /
         static_cast<double>(std::max<std::size_t>(explored_, 1));
}

void StateSpace::pass_over_exits() {
  while (chain_.states() < passes_to_.size() &&
         key_of(static_cast<std::uint32_t>(chain_.states()))[parts_.size()] == 0) {
    chain_.first.push_back(chain_.transitions());
  }
}

bool StateSpace::explore(double ticks, std::size_t states) {
  Rows batch;
  while (explored_ < running_ && (budget_.spent() < ticks || running_ <= states)) {
    if (running_ <= kFewStates) batch_size_ = 1;
    batch.clear();
    for (auto state = static_cast<std::uint32_t>(chain_.states());
         state < passes_to_.size() && batch.size() < batch_size_; ++state) {
      if (key_of(state)[parts_.size()] != 0) batch.push_back(state);
    }
    const double spent_before = budget_.spent();
    run_body(batch);
    Factor after = body_.joint_.take(after_pass_);
    after.merge(budget_);
    add_transitions(after, batch);
    explored_ += batch.size();
    const double share = std::min(kTicksPerBatch, ticks) / (budget_.spent() - spent_before);
    batch_size_ =
        1 + static_cast<std::size_t>(static_cast<double>(batch.size()) * std::min(share, 4.0));
  }
  return explored_ == running_;
}

// The states of a batch are equally likely, and each reward starts from 0.
void StateSpace::run_body(const Rows& batch) {
  const auto count = static_cast<double>(batch.size());
  budget_.spend(300 + (40 + 3 * batch.size()) * key_.size());
  Factor states{.weights = std::vector(batch.size(), 1 / count)};
  states.columns.reserve(key_.size());
  states.columns.push_back({origin_, std::vector<double>(batch.size())});
  std::iota(states.columns.front().cells.begin(), states.columns.front().cells.end(), 0);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const ValueId id = parts_[i].variable.carried;
    if (id != kFalse) states.columns.push_back({id, pick({&keys_[i], key_.size()}, batch)});
  }
  for (const LoopVariable& reward : rewards_) body_.joint_.set_known(reward.carried, 0);
  body_.joint_.put(std::move(states));
  body_.run(step_.body);

  // What is a chance for the batch may all be that of one state.
  neglected_ += count * std::exchange(body_.neglected_, 0);
  stray_chance_ = std::max(stray_chance_, count * std::exchange(body_.stray_chance_, 0));
  for (std::size_t i = 0; i < cuts_.size(); ++i) {
    cuts_[i] = std::max(cuts_[i], count * std::exchange(body_.cuts_[i], 0));
  }
}

void StateSpace::add_transitions(const Factor& after, const Rows& batch) {
  budget_.spend(200 + after.rows() * (25 + 4 * after_pass_.size()));
  budget_.hold(after.rows() * 2 * (12 + sizeof(double) * rewards_.size()));
  const auto cells_of = [&](ValueId id) { return body_.joint_.cells(after, id); };
  std::vector<Cells> parts(parts_.size());
  std::ranges::transform(parts_, parts.begin(), cells_of,
                         [](const Part& part) { return part.variable.next; });
  std::vector<Cells> rewards(rewards_.size());
  std::ranges::transform(rewards_, rewards.begin(), cells_of, &LoopVariable::next);
  const Cells again = cells_of(step_.loop->again);
  const Cells origin = cells_of(origin_);
  std::vector<Rows> rows_from(batch.size());
  for (std::uint32_t row = 0; row < after.rows(); ++row) {
    rows_from[static_cast<std::size_t>(origin[row])].push_back(row);
  }

  std::vector<double> gains(rewards.size());
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (rows_from[i].empty()) throw Unsolved("an inner loop hardly ever ends");
    std::vector<double> chances = pick({after.weights.data(), 1}, rows_from[i]);
    normalise(chances);
    for (std::size_t j = 0; j < chances.size(); ++j) {
      const std::uint32_t row = rows_from[i][j];
      std::ranges::transform(rewards, gains.begin(), [&](Cells cells) { return cells[row]; });
      add_transition(find_or_add(parts, row, again[row] != 0, passes_to_[batch[i]] + 1), chances[j],
                     gains);
    }
    chain_.first.push_back(chain_.transitions());
    pass_over_exits();
  }
}

// A continuous gain becomes two numbers with its mean and variance.
void StateSpace::add_transition(std::uint32_t target, double chance, std::vector<double>& gains) {
  const auto add = [&](double share) {
    // Caps can make rows equal that were not.
    const std::size_t last = std::exchange(last_into_[target], chain_.transitions());
    if (last >= chain_.first.back() && last < chain_.transitions() &&
        chain_.targets[last] == target &&
        std::equal(gains.begin(), gains.end(), chain_.gains_of(last))) {
      chain_.chances[last] += share;
      last_into_[target] = last;
      return;
    }
    chain_.targets.push_back(target);
    chain_.chances.push_back(share);
    chain_.gains.insert(chain_.gains.end(), gains.begin(), gains.end());
  };
  const auto gain = std::ranges::find_if(gains, is_continuous);
  if (gain == gains.end()) return add(chance);
  if (std::any_of(gain + 1, gains.end(), is_continuous)) {
    throw Unsolved("two continuous totals may share a draw");
  }
  const TruncatedMoments moments = body_.continuous_.moments(*gain);
  for (const double sign : {-1.0, 1.0}) {
    *gain = moments.mean + sign * moments.deviation;
    add(chance / 2);
  }
}

// Tails and cut-offs of inner loops already count every pass that the loop can make.
void StateSpace::report_to(Propagator& outer, double passes) const {
  outer.neglected_ += neglected_;
  outer.stray_chance_ += passes * stray_chance_;
  outer.has_sliver_ = outer.has_sliver_ || body_.has_sliver_ || body_.continuous_.has_sliver();
  outer.has_pruned_ = outer.has_pruned_ || body_.has_pruned_;
  outer.has_stand_ins_ = outer.has_stand_ins_ || body_.has_stand_ins_;
  for (std::size_t i = 0; i < cuts_.size(); ++i)
    outer.cuts_[i] = std::max(outer.cuts_[i], cuts_[i]);
}

}  // namespace truehit::exact
