// How the Propagator runs one instruction.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/methods/exact/propagator.h"
#include "engine/methods/program/evaluate.h"

namespace truehit::exact {

bool Propagator::is_discrete(const Step& step) const {
  const auto continuous = [&](ValueId id) { return analysis_.values[id].continuous; };
  return !continuous(step.value) && std::ranges::none_of(step.reads, continuous);
}

void Propagator::run_instruction(const Step& step, Ahead& ahead) {
  const Instruction& instruction = step.instruction;
  if (run_if_decided(step)) return;
  if (!is_discrete(step)) {
    return instruction.code == Code::kSelect ? run_in_each_row(step, ahead) : run_continuous(step);
  }
  if (is_draw(instruction.code)) return run_lookup(step, ahead);
  if (instruction.code == Code::kSelect && (is_separable(step, 1) || is_separable(step, 2))) {
    return run_select(step);
  }
  if (instruction.code == Code::kOperation && !is_unary(instruction.op)) {
    // Of two separable operands, the larger is kept as a distribution and the smaller as rows.
    const auto size = [&](std::size_t i) { return joint_.size(instruction.operands[i]); };
    const std::size_t side =
        is_separable(step, 1) && (!is_separable(step, 0) || size(1) >= size(0));
    if (!is_separable(step, side)) return run_in_each_row(step, ahead);
    const Operator op = instruction.op;
    const bool other_random = !joint_.is_known(instruction.operands[1 - side]);
    if (is_comparison(op) && (other_random || joint_.undrawn(instruction.operands[side]))) {
      return run_comparison(step, side);
    }
    const bool adds = op == Operator::kAdd || op == Operator::kSubtract;
    if (adds && other_random) return run_sum(step, side);
    if ((op == Operator::kMin || op == Operator::kMax) && is_separable(step, 1 - side) &&
        joint_.is_known(instruction.guard)) {
      return run_extreme(step);
    }
  }
  run_in_each_row(step, ahead);
}

// Runs an instruction whose known operands decide it. Returns false for any other.
bool Propagator::run_if_decided(const Step& step) {
  const Instruction& instruction = step.instruction;
  const auto [a, b, c] = instruction.operands;
  const auto is = [&](ValueId id, bool truth) {
    return joint_.is_known(id) && (joint_.known(id) != 0) == truth;
  };
  const auto give = [&](double value) {
    joint_.set_known(step.value, value);
    return true;
  };
  if (is(instruction.guard, false)) return give(0);
  if (instruction.code == Code::kAnd && (is(a, false) || is(b, false))) return give(0);
  if (instruction.code == Code::kOr && (is(a, true) || is(b, true))) return give(1);
  if (is_draw(instruction.code) || !joint_.is_known(instruction.guard)) return false;
  const auto copy = [&](ValueId id) {
    joint_.copy(id, step.value, step.is_last_to_read(id));
    return true;
  };
  if (instruction.code == Code::kSelect && joint_.is_known(a)) return copy(is(a, true) ? b : c);
  if (instruction.code == Code::kAnd || instruction.code == Code::kOr) {
    if (joint_.is_known(a) || joint_.is_known(b)) return copy(joint_.is_known(a) ? b : a);
  }
  return joint_.is_known(a) && joint_.is_known(b) && joint_.is_known(c) &&
         give(compute(analysis_.program, instruction, joint_.known(a), joint_.known(b),
                      joint_.known(c)));
}

// Adds the next steps to the stretch, for as long as they need nothing random from outside it.
void Propagator::extend_stretch(Ahead& ahead) {
  constexpr std::size_t kMostSteps = 400;
  const auto is_inside = [&](ValueId id) { return stretch_.has(id); };
  const auto is_at_hand = [&](ValueId id) { return joint_.is_known(id) || is_inside(id); };
  for (; !ahead.empty() && stretch_.size() < kMostSteps; ahead = ahead.subspan(1)) {
    const Step& step = ahead.front();
    if (step.kind != Step::Kind::kInstruction || is_draw(step.instruction.code) ||
        !is_discrete(step) || !std::ranges::all_of(step.reads, is_at_hand)) {
      return;
    }
    const ValueId guard = step.instruction.guard;
    if (!is_inside(guard) && joint_.known(guard) == 0) {
      joint_.set_known(step.value, 0);
      stretch_.drop(step.drops);
    } else if (std::ranges::any_of(step.reads, is_inside)) {
      stretch_.add(step);
    } else {
      run_if_decided(step);
    }
    budget_.spend(25);
  }
}

void Propagator::run_in_each_row(const Step& step, Ahead& ahead) {
  // A draw that joins a factor is listed a block at a time.
  const auto is_in_factor = [&](ValueId id) { return !joint_.is_known(id) && !joint_.undrawn(id); };
  const auto found =
      std::ranges::find_if(step.reads, [&](ValueId id) { return joint_.undrawn(id); });
  const bool joins = found != step.reads.end() && std::ranges::any_of(step.reads, is_in_factor);
  Distribution* draw = joins ? joint_.undrawn(*found) : nullptr;
  if (draw) joint_.forget(*found);
  Factor factor = draw ? take_reads(step) : joint_.take(step.reads);
  stretch_.start(factor, draw ? *found : kFalse);
  stretch_.add(step);
  extend_stretch(ahead);
  if (draw) {
    describe_table(factor, *found, *draw,
                   static_cast<double>(factor.rows()) * static_cast<double>(draw->size()));
    stretch_.run_after_draw(std::vector<Shifted>(factor.rows(), {draw}));
  } else {
    stretch_.run();
  }
  joint_.put(std::move(factor));
}

void Propagator::run_continuous(const Step& step) {
  const Instruction& instruction = step.instruction;
  Factor factor = take_reads(step);
  const Cells guard = joint_.cells(factor, instruction.guard);
  const Cells a = joint_.cells(factor, instruction.operands[0]);
  const Cells b = joint_.cells(factor, instruction.operands[1]);
  continuous_.start_step();
  Rows origins;
  Pieces pieces;
  for (std::uint32_t row = 0; row < factor.rows(); ++row) {
    if (guard[row] == 0) {
      pieces.emplace_back();
    } else if (instruction.code == Code::kDraw || is_continuous(a[row]) || is_continuous(b[row])) {
      stray_chance_ += factor.weights[row] * continuous_.apply(instruction, a[row], b[row], pieces);
      const auto is_pruned = [&](const Piece& x) { return x.sum && x.chance < prune_below_; };
      const auto pruned =
          std::remove_if(pieces.begin() + std::ssize(origins), pieces.end(), is_pruned);
      has_pruned_ = has_pruned_ || pruned != pieces.end();
      pieces.erase(pruned, pieces.end());
    } else {
      pieces.push_back({.value = compute(analysis_.program, instruction, a[row], b[row], 0)});
    }
    check_factor_fits(static_cast<double>(pieces.size()), factor.columns.size() + 4, budget_);
    origins.resize(pieces.size(), row);
  }
  budget_.spend(200 + pieces.size() * (20 + 4 * factor.columns.size()));
  std::vector<double> results(pieces.size());
  std::vector<double> weights(pieces.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    results[i] = pieces[i].value;
    weights[i] = chance_of_both(factor.weights[origins[i]], pieces[i].chance);
  }
  factor.drop(step.drops);
  factor.rebuild(origins, std::move(weights), budget_);
  factor.merged = false;
  for (Column& column : factor.columns) {
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      column.cells[i] = continuous_.condition_on(pieces[i], column.cells[i], instruction);
    }
  }
  factor.columns.push_back({step.value, std::move(results)});
  continuous_.forget_names(factor);
  joint_.put(std::move(factor));
}

// Whether an operand is independent of all else and has no other use, now or later. Then only its
// distribution matters, and its states need not be paired with those of the other operands.
bool Propagator::is_separable(const Step& step, std::size_t operand) const {
  const ValueId id = step.instruction.operands[operand];
  return joint_.is_independent(id) && step.is_last_to_read(id) && id != step.instruction.guard &&
         std::ranges::count(step.instruction.operands, id) == 1;
}

Distribution& Propagator::take_separable(ValueId id, std::optional<Distribution>& storage) {
  Distribution* undrawn = joint_.undrawn(id);
  if (!undrawn) return storage.emplace(take_distribution(id));
  joint_.forget(id);
  return *undrawn;
}

void Propagator::run_select(const Step& step) {
  const auto& operands = step.instruction.operands;
  std::array<std::optional<Distribution>, 3> storage;
  std::array<Distribution*, 3> separable{};
  for (const std::size_t arm : {1, 2}) {
    if (is_separable(step, arm)) separable[arm] = &take_separable(operands[arm], storage[arm]);
  }
  Factor factor = take_reads(step);
  const Cells guard = joint_.cells(factor, step.instruction.guard);
  const std::array cells{joint_.cells(factor, operands[0]), joint_.cells(factor, operands[1]),
                         joint_.cells(factor, operands[2])};
  std::vector<Shifted> sources(factor.rows());
  for (std::size_t row = 0; row < factor.rows(); ++row) {
    const std::size_t arm = cells[0][row] != 0 ? 1 : 2;
    if (guard[row] != 0) sources[row] = {separable[arm], separable[arm] ? 0 : cells[arm][row]};
  }
  put_back_mixture(step, std::move(factor), sources);
}

// operands[side] is separable, so each row looks up its chances of being below, at and above.
void Propagator::run_comparison(const Step& step, std::size_t side) {
  const Instruction& instruction = step.instruction;
  std::optional<Distribution> storage;
  Distribution& separable = take_separable(instruction.operands[side], storage);
  Factor factor = take_reads(step);
  budget_.spend(200 + 30 * factor.rows());
  check_factor_fits(2 * static_cast<double>(factor.rows()), factor.columns.size(), budget_);
  const Cells guard = joint_.cells(factor, instruction.guard);
  const Cells other = joint_.cells(factor, instruction.operands[1 - side]);
  const auto holds_at = [&](double offset) {
    return static_cast<std::size_t>(side == 0 ? evaluate(instruction.op, offset, 0)
                                              : evaluate(instruction.op, 0, offset));
  };
  const std::array holds{holds_at(-1), holds_at(0), holds_at(1)};
  std::vector<std::array<double, 2>> chances(factor.rows(), {1, 0});
  for (std::size_t row = 0; row < factor.rows(); ++row) {
    if (guard[row] == 0) continue;
    const Distribution::Sides sides = separable.sides(other[row], budget_);
    chances[row] = {};
    chances[row][holds[0]] += sides.below;
    chances[row][holds[1]] += sides.at;
    chances[row][holds[2]] += sides.above;
  }

  factor.drop(step.drops);
  const Groups groups = factor.groups(budget_);
  std::vector<double> sums(2 * groups.first_row.size());
  for (std::size_t row = 0; row < factor.rows(); ++row) {
    for (const std::size_t truth : {0, 1}) {
      if (chances[row][truth] == 0) continue;
      sums[2 * std::size_t{groups.group_of[row]} + truth] +=
          chance_of_both(factor.weights[row], chances[row][truth]);
    }
  }
  Rows origins;
  std::vector<double> results;
  origins.reserve(sums.size());
  results.reserve(sums.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (sums[i] == 0) continue;
    origins.push_back(groups.first_row[i / 2]);
    results.push_back(static_cast<double>(i % 2));
  }
  std::erase(sums, 0);
  factor.rebuild(origins, std::move(sums), budget_);
  factor.columns.push_back({step.value, std::move(results)});
  factor.merged = true;
  joint_.put(std::move(factor));
}

// operands[side] is separable, so the sum is a convolution. a - b has the same bits as a + -b.
void Propagator::run_sum(const Step& step, std::size_t side) {
  const Instruction& instruction = step.instruction;
  const bool subtracts = instruction.op == Operator::kSubtract;
  std::optional<Distribution> storage;
  Distribution* separable = &take_separable(instruction.operands[side], storage);
  const std::array ends{separable->lowest(), separable->highest()};
  if (subtracts && side == 1) {
    separable->list(budget_);
    separable = &storage.emplace(separable->negated(budget_));
  }
  Factor factor = take_reads(step);
  describe_table(factor, instruction.operands[side], *separable,
                 static_cast<double>(factor.rows()) * static_cast<double>(separable->size()));
  const Cells guard = joint_.cells(factor, instruction.guard);
  const Cells other = joint_.cells(factor, instruction.operands[1 - side]);
  std::vector<Shifted> sources(factor.rows());
  for (std::size_t row = 0; row < factor.rows(); ++row) {
    if (guard[row] == 0) continue;
    const double shift = subtracts && side == 0 ? 0 - other[row] : other[row];
    if (std::isfinite(shift + separable->lowest()) && std::isfinite(shift + separable->highest())) {
      sources[row] = {separable, shift};
      continue;
    }
    for (const double end : ends) {
      check_failure(analysis_.program, instruction, side == 0 ? end : other[row],
                    side == 0 ? other[row] : end);
    }
  }
  put_back_mixture(step, std::move(factor), sources);
}

// A min or a max whose operands are both separable.
void Propagator::run_extreme(const Step& step) {
  std::array<std::optional<Distribution>, 2> storage;
  Distribution& a = take_separable(step.instruction.operands[0], storage[0]);
  Distribution& b = take_separable(step.instruction.operands[1], storage[1]);
  a.list(budget_);
  b.list(budget_);
  const Distribution result =
      Distribution::extreme(a, b, step.instruction.op == Operator::kMax, budget_);
  joint_.put({.columns = {{step.value, result.values()}}, .weights = result.weights()});
}

}  // namespace truehit::exact
