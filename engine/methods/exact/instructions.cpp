// How the Runner carries out one instruction.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "engine/methods/exact/failure.h"
#include "engine/methods/exact/propagator.h"
#include "engine/methods/program/evaluate.h"

namespace truehit::exact {
namespace {

// The step's guard and operands, but for those that were taken out as distributions.
Table take_rest(State& state, const Step& step, Meter& meter) {
  Table table = state.take(step.reads);
  table.merge(meter);
  return table;
}

// Does the commonest instructions that cannot fail without a call for each row. Returns whether
// `instruction` is one of them.
bool fill_in_line(const Instruction& instruction, Cells guard, Cells a, Cells b, Cells c,
                  std::span<double> results) {
  const auto fill = [&](const auto& at) {
    for (std::size_t row = 0; row < results.size(); ++row) {
      results[row] = guard[row] != 0 ? static_cast<double>(at(row)) : 0;
    }
    return true;
  };
  if (instruction.code == Code::kSelect) {
    return fill([&](auto i) { return a[i] != 0 ? b[i] : c[i]; });
  }
  if (instruction.code == Code::kAnd) return fill([&](auto i) { return a[i] != 0 && b[i] != 0; });
  if (instruction.code != Code::kOperation) return false;
  switch (instruction.op) {
    case Operator::kMin: return fill([&](auto i) { return std::min(a[i], b[i]); });
    case Operator::kMax: return fill([&](auto i) { return std::max(a[i], b[i]); });
    case Operator::kEqual: return fill([&](auto i) { return a[i] == b[i]; });
    case Operator::kLess: return fill([&](auto i) { return a[i] < b[i]; });
    case Operator::kGreater: return fill([&](auto i) { return a[i] > b[i]; });
    default: return false;
  }
}

}  // namespace

void Runner::run_instruction(const Step& step) {
  const Instruction& instruction = step.instruction;
  if (run_if_decided(step)) return;
  const auto continuous = [&](ValueId id) { return survey_.values[id].continuous; };
  if (continuous(step.value) || std::ranges::any_of(step.reads, continuous)) {
    return instruction.code == Code::kSelect ? run_in_each_row(step) : run_continuous(step);
  }
  if (instruction.code == Code::kDraw) return run_lookup(step);
  if (instruction.code == Code::kSelect && (is_free(step, 1) || is_free(step, 2))) {
    return run_select(step);
  }
  if (instruction.code == Code::kOperation && !is_unary(instruction.op)) {
    const ValueId a = instruction.operands[0];
    const ValueId b = instruction.operands[1];
    const std::size_t side =
        is_free(step, 1) && (!is_free(step, 0) || state_.size(b) >= state_.size(a)) ? 1 : 0;
    if (is_free(step, side)) {
      const bool other_random = !state_.is_known(side == 1 ? a : b);
      if (is_comparison(instruction.op) && (other_random || state_.undrawn(side == 1 ? b : a))) {
        return run_comparison(step, side);
      }
      if (other_random && instruction.op <= Operator::kSubtract) return run_sum(step, side);
      if ((instruction.op == Operator::kMin || instruction.op == Operator::kMax) &&
          is_free(step, 1 - side) && state_.is_known(instruction.guard)) {
        return run_extreme(step);
      }
    }
  }
  run_in_each_row(step);
}

// Handles an instruction whose known operands settle it, whatever the others are.
bool Runner::run_if_decided(const Step& step) {
  const Instruction& instruction = step.instruction;
  const auto [a, b, c] = instruction.operands;
  const auto is = [&](ValueId id, bool truth) {
    return state_.is_known(id) && (state_.known(id) != 0) == truth;
  };
  const auto give = [&](double value) {
    state_.set_known(step.value, value);
    return true;
  };
  if (is(instruction.guard, false)) return give(0);
  if (instruction.code == Code::kAnd && (is(a, false) || is(b, false))) return give(0);
  if (instruction.code == Code::kOr && (is(a, true) || is(b, true))) return give(1);
  if (instruction.code == Code::kDraw || !state_.is_known(instruction.guard)) return false;
  const auto copy = [&](ValueId id) {
    state_.copy(id, step.value, step.is_last_to_read(id));
    return true;
  };
  if (instruction.code == Code::kSelect && state_.is_known(a)) return copy(is(a, true) ? b : c);
  if (instruction.code == Code::kAnd || instruction.code == Code::kOr) {
    if (state_.is_known(a) || state_.is_known(b)) return copy(state_.is_known(a) ? b : a);
  }
  return state_.is_known(a) && state_.is_known(b) && state_.is_known(c) &&
         give(compute(instruction, state_.known(a), state_.known(b), state_.known(c)));
}

// Where a guard is ignored, operands can be meaningless. The result then only has to be a number.
double Runner::compute(const Instruction& instruction, double a, double b, double c) const {
  switch (instruction.code) {
    case Code::kAnd: return a != 0 && b != 0;
    case Code::kOr: return a != 0 || b != 0;
    case Code::kSelect: return a != 0 ? b : c;
    case Code::kOperation:
      if (const double result = evaluate(instruction.op, a, b); std::isfinite(result)) {
        return result + 0.0;
      }
      break;
    default: break;
  }
  check_failure(survey_.program, instruction, a, b);
  return 0;
}

void Runner::run_in_each_row(const Step& step) {
  const Instruction& instruction = step.instruction;
  Table table = state_.take(step.reads);
  check_table_fits(static_cast<double>(table.rows()), table.columns.size() + 1, meter_);
  const bool slow = instruction.code == Code::kOperation &&
                    (instruction.op == Operator::kMod || instruction.op == Operator::kPow ||
                     (instruction.op >= Operator::kExp && instruction.op <= Operator::kErf));
  meter_.spend(120 + 2 * table.rows());
  const Cells guard = state_.cells(table, instruction.guard);
  const Cells a = state_.cells(table, instruction.operands[0]);
  const Cells b = state_.cells(table, instruction.operands[1]);
  const Cells c = state_.cells(table, instruction.operands[2]);
  std::vector<double> results(table.rows());
  if (!fill_in_line(instruction, guard, a, b, c, results)) {
    meter_.spend(table.rows() * (slow ? 30 : 4));
    for (std::size_t row = 0; row < results.size(); ++row) {
      results[row] = guard[row] != 0 ? compute(instruction, a[row], b[row], c[row]) : 0;
    }
  }
  table.columns.push_back({step.value, std::move(results)});
  put_back(step, std::move(table));
}

void Runner::run_continuous(const Step& step) {
  const Instruction& instruction = step.instruction;
  Table table = take_rest(state_, step, meter_);
  const Cells guard = state_.cells(table, instruction.guard);
  const Cells a = state_.cells(table, instruction.operands[0]);
  const Cells b = state_.cells(table, instruction.operands[1]);
  continuum_.start_step();
  Rows origins;
  std::vector<Piece> pieces;
  for (std::uint32_t row = 0; row < table.rows(); ++row) {
    if (guard[row] == 0) {
      pieces.emplace_back();
    } else if (instruction.code == Code::kDraw || is_continuous(a[row]) || is_continuous(b[row])) {
      continuum_.apply(instruction, a[row], b[row], pieces);
      const auto is_remote = [&](const Piece& x) { return x.sum && x.chance < remote_; };
      pieces.erase(std::remove_if(pieces.begin() + std::ssize(origins), pieces.end(), is_remote),
                   pieces.end());
    } else {
      pieces.push_back({.value = compute(instruction, a[row], b[row], 0)});
    }
    check_table_fits(static_cast<double>(pieces.size()), table.columns.size() + 4, meter_);
    origins.resize(pieces.size(), row);
  }
  meter_.spend(200 + pieces.size() * (20 + 4 * table.columns.size()));
  std::vector<double> results(pieces.size());
  std::vector<double> weights(pieces.size());
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    results[i] = pieces[i].value;
    weights[i] = both(table.weights[origins[i]], pieces[i].chance);
  }
  table.drop(step.drops);
  table.rebuild(origins, std::move(weights), meter_);
  table.merged = false;
  for (Column& column : table.columns) {
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      column.cells[i] = continuum_.within(pieces[i], column.cells[i], instruction);
    }
  }
  table.columns.push_back({step.value, std::move(results)});
  state_.put(std::move(table));
}

// Whether an operand is independent of all else and has no other use, now or later. Then only its
// distribution matters, and its states need not be paired with those of the other operands.
bool Runner::is_free(const Step& step, std::size_t operand) const {
  const ValueId id = step.instruction.operands[operand];
  return state_.is_alone(id) && step.is_last_to_read(id) && id != step.instruction.guard &&
         std::ranges::count(step.instruction.operands, id) == 1;
}

Distribution& Runner::take_free(ValueId id, std::optional<Distribution>& storage) {
  Distribution* undrawn = state_.undrawn(id);
  if (!undrawn) return storage.emplace(take_distribution(id));
  state_.forget(id);
  return *undrawn;
}

void Runner::run_select(const Step& step) {
  const auto& operands = step.instruction.operands;
  std::array<std::optional<Distribution>, 3> storage;
  std::array<Distribution*, 3> free{};
  for (const std::size_t arm : {1, 2}) {
    if (is_free(step, arm)) free[arm] = &take_free(operands[arm], storage[arm]);
  }
  Table table = take_rest(state_, step, meter_);
  const Cells guard = state_.cells(table, step.instruction.guard);
  const std::array cells{state_.cells(table, operands[0]), state_.cells(table, operands[1]),
                         state_.cells(table, operands[2])};
  std::vector<Shifted> sources(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::size_t arm = cells[0][row] != 0 ? 1 : 2;
    if (guard[row] != 0) sources[row] = {free[arm], free[arm] ? 0 : cells[arm][row]};
  }
  put_back_spread(step, std::move(table), sources);
}

// operands[side] is free. Each row looks up its chance of being below, at and above the other.
void Runner::run_comparison(const Step& step, std::size_t side) {
  const Instruction& instruction = step.instruction;
  std::optional<Distribution> storage;
  Distribution& free = take_free(instruction.operands[side], storage);
  Table table = take_rest(state_, step, meter_);
  meter_.spend(200 + 30 * table.rows());
  check_table_fits(2 * static_cast<double>(table.rows()), table.columns.size(), meter_);
  const Cells guard = state_.cells(table, instruction.guard);
  const Cells other = state_.cells(table, instruction.operands[1 - side]);
  const auto holds_at = [&](double offset) {
    return static_cast<std::size_t>(side == 0 ? evaluate(instruction.op, offset, 0)
                                              : evaluate(instruction.op, 0, offset));
  };
  const std::array holds{holds_at(-1), holds_at(0), holds_at(1)};
  std::vector<std::array<double, 2>> chances(table.rows(), {1, 0});
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (guard[row] == 0) continue;
    const Distribution::Sides sides = free.sides(other[row], meter_);
    chances[row] = {};
    chances[row][holds[0]] += sides.below;
    chances[row][holds[1]] += sides.at;
    chances[row][holds[2]] += sides.above;
  }

  table.drop(step.drops);
  const Groups groups = table.groups(meter_);
  std::vector<double> sums(2 * groups.first_row.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (const std::size_t truth : {0, 1}) {
      if (chances[row][truth] == 0) continue;
      sums[2 * std::size_t{groups.group_of[row]} + truth] +=
          both(table.weights[row], chances[row][truth]);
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
  table.rebuild(origins, std::move(sums), meter_);
  table.columns.push_back({step.value, std::move(results)});
  table.merged = true;
  state_.put(std::move(table));
}

// operands[side] is free, so this is a convolution. a - b has the same bits as a + -b.
void Runner::run_sum(const Step& step, std::size_t side) {
  const Instruction& instruction = step.instruction;
  const bool subtracts = instruction.op == Operator::kSubtract;
  std::optional<Distribution> storage;
  Distribution* free = &take_free(instruction.operands[side], storage);
  const std::array ends{free->lowest(), free->highest()};
  if (subtracts && side == 1) {
    free->list(meter_);
    free = &storage.emplace(free->negated(meter_));
  }
  Table table = take_rest(state_, step, meter_);
  const Cells guard = state_.cells(table, instruction.guard);
  const Cells other = state_.cells(table, instruction.operands[1 - side]);
  std::vector<Shifted> sources(table.rows());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (guard[row] == 0) continue;
    const double shift = subtracts && side == 0 ? 0 - other[row] : other[row];
    if (std::isfinite(shift + free->lowest()) && std::isfinite(shift + free->highest())) {
      sources[row] = {free, shift};
      continue;
    }
    for (const double end : ends) {
      check_failure(survey_.program, instruction, side == 0 ? end : other[row],
                    side == 0 ? other[row] : end);
    }
  }
  put_back_spread(step, std::move(table), sources);
}

// A min or a max whose operands are both free.
void Runner::run_extreme(const Step& step) {
  std::array<std::optional<Distribution>, 2> storage;
  Distribution& a = take_free(step.instruction.operands[0], storage[0]);
  Distribution& b = take_free(step.instruction.operands[1], storage[1]);
  a.list(meter_);
  b.list(meter_);
  const Distribution result =
      Distribution::extreme(a, b, step.instruction.op == Operator::kMax, meter_);
  state_.put({.columns = {{step.value, result.values()}}, .weights = result.weights()});
}

}  // namespace truehit::exact
