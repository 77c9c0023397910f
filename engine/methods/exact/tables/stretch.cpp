#include "engine/methods/exact/tables/stretch.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/methods/exact/tables/lanes.h"
#include "engine/methods/program/evaluate.h"

namespace truehit::exact {
namespace {

// Whether run_in_lanes() takes the instruction.
bool has_lanes(const Instruction& instruction) {
  using enum Operator;
  if (instruction.code != Code::kOperation) return instruction.code != Code::kCheck;
  const Operator op = instruction.op;
  return is_comparison(op) || op == kNot || op == kAdd || op == kSubtract || op == kMultiply ||
         op == kDivide || op == kMin || op == kMax;
}

// Returns false if a result is not finite. An odd last row is paired with a spare cell.
bool run_in_lanes(const Instruction& instruction, std::array<const double*, 3> operands,
                  double* results, std::size_t rows) {
  constexpr Lanes kZero{0, 0};
  constexpr Lanes kOne{1, 1};
  const auto fill = [=](const auto& formula) {
    for (std::size_t row = 0; row < rows; row += 2) {
      store_lanes(formula(load_lanes(operands[0] + row), load_lanes(operands[1] + row), row),
                  results + row);
    }
    return true;
  };
  const auto test = [&](const auto& holds) {
    return fill([=](Lanes a, Lanes b, auto) { return holds(a, b) ? kOne : kZero; });
  };
  const auto calculate = [&](const auto& formula) {
    auto is_finite = kZero == 0;
    fill([&](Lanes a, Lanes b, auto) {
      const Lanes result = formula(a, b) + 0.0;  // -0 becomes 0
      is_finite &= result * 0.0 == 0;
      return result;
    });
    return (is_finite[0] & is_finite[1]) != 0;
  };
  if (instruction.code == Code::kSelect) {
    return fill([=](Lanes a, Lanes b, auto row) {
      const Lanes c = load_lanes(operands[2] + row);
      return a != 0 ? b : c;
    });
  }
  if (instruction.code == Code::kAnd)
    return test([](Lanes a, Lanes b) { return (a != 0) & (b != 0); });
  if (instruction.code == Code::kOr)
    return test([](Lanes a, Lanes b) { return (a != 0) | (b != 0); });
  switch (instruction.op) {
    case Operator::kNot: return test([](Lanes a, Lanes) { return a == 0; });
    case Operator::kEqual: return test([](Lanes a, Lanes b) { return a == b; });
    case Operator::kNotEqual: return test([](Lanes a, Lanes b) { return a != b; });
    case Operator::kLess: return test([](Lanes a, Lanes b) { return a < b; });
    case Operator::kLessEqual: return test([](Lanes a, Lanes b) { return a <= b; });
    case Operator::kGreater: return test([](Lanes a, Lanes b) { return a > b; });
    case Operator::kGreaterEqual: return test([](Lanes a, Lanes b) { return a >= b; });
    case Operator::kMin: return fill([](Lanes a, Lanes b, auto) { return b < a ? b : a; });
    case Operator::kMax: return fill([](Lanes a, Lanes b, auto) { return a < b ? b : a; });
    case Operator::kAdd: return calculate([](Lanes a, Lanes b) { return a + b; });
    case Operator::kSubtract: return calculate([](Lanes a, Lanes b) { return a - b; });
    case Operator::kMultiply: return calculate([](Lanes a, Lanes b) { return a * b; });
    case Operator::kDivide: return calculate([](Lanes a, Lanes b) { return a / b; });
    default: return false;
  }
}

double ticks_for_row(const Instruction& instruction) {
  if (has_lanes(instruction)) return 0.6;
  if (instruction.code == Code::kCheck) return 2;
  return traits(instruction.op).cost == OperatorTraits::kLibraryCall ? 30 : 5;
}

}  // namespace

double compute(const Program& program, const Instruction& instruction, double a, double b,
               double c) {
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
  check_failure(program, instruction, a, b);
  return 0;
}

void Stretch::start(Factor& factor, ValueId drawn) {
  factor_ = &factor;
  loses_state_ = false;
  drawn_ = drawn;
  values_.clear();
  loads_.clear();
  constants_.clear();
  operations_.clear();
  free_.clear();
  registers_used_ = 0;
  for (std::uint32_t i = 0; i < factor.columns.size(); ++i) {
    values_.push_back({.id = factor.columns[i].id, .column = i});
  }
  if (drawn != kFalse) values_.push_back({.id = drawn, .held_in = registers_used_++});
}

const Stretch::Value* Stretch::find(ValueId id) const {
  const auto found = std::ranges::find(values_, id, &Value::id);
  return found == values_.end() ? nullptr : &*found;
}

// Columns and constants are filled in before the first operation, so they get unused registers.
Stretch::Register Stretch::register_of(ValueId id) {
  if (const auto value = std::ranges::find(values_, id, &Value::id); value != values_.end()) {
    if (value->held_in == kNone)
      loads_.push_back({value->column, value->held_in = registers_used_++});
    return value->held_in;
  }
  const auto same = std::ranges::find(constants_, joint_.known(id), &Constant::value);
  if (same != constants_.end()) return same->to;
  constants_.push_back({joint_.known(id), registers_used_});
  return registers_used_++;
}

void Stretch::add(const Step& step) {
  budget_.spend(40 + 4 * values_.size());
  const Instruction& instruction = step.instruction;
  Operation operation{.instruction = &instruction};
  for (std::size_t i = 0; i < 3; ++i) operation.operands[i] = register_of(instruction.operands[i]);
  if (has(instruction.guard) || joint_.known(instruction.guard) == 0) {
    operation.guard = register_of(instruction.guard);
  }
  if (free_.empty()) free_.push_back(registers_used_++);
  operation.result = free_.back();
  free_.pop_back();
  operations_.push_back(operation);
  values_.push_back({.id = step.value, .held_in = operation.result});
  drop(step.drops);
}

void Stretch::drop(std::span<const ValueId> ids) {
  for (const ValueId id : ids) {
    const auto value = std::ranges::find(values_, id, &Value::id);
    if (value == values_.end()) continue;
    loses_state_ = loses_state_ || value->column != kNone || id == drawn_;
    if (value->held_in != kNone) free_.push_back(value->held_in);
    values_.erase(value);
  }
}

void Stretch::prepare(double rows) {
  double ticks = 0.5 * static_cast<double>(loads_.size());
  for (const Operation& operation : operations_) {
    ticks += ticks_for_row(*operation.instruction) + (operation.guard != kNone ? 0.4 : 0);
  }
  budget_.spend(150 + rows * ticks);
  budget_.check_memory(sizeof(double) * kBlockRows * loads_.size());
  registers_.resize(std::max(registers_.size(), registers_used_ * kBlockRows));
  const auto filled = static_cast<std::size_t>(std::min<double>(rows + 1, kBlockRows));
  for (const auto& [value, to] : constants_) std::fill_n(cells(to), filled, value);
}

void Stretch::run_operations(std::size_t rows) {
  for (const Operation& operation : operations_) {
    const auto [a, b, c] = operation.operands;
    double* results = cells(operation.result);
    if (!has_lanes(*operation.instruction) ||
        !run_in_lanes(*operation.instruction, {cells(a), cells(b), cells(c)}, results, rows)) {
      run_row_by_row(operation, rows);
    } else if (operation.guard != kNone) {
      const double* guard = cells(operation.guard);
      for (std::size_t row = 0; row < rows; row += 2) {
        const Lanes result = load_lanes(results + row);
        store_lanes(load_lanes(guard + row) != 0 ? result : Lanes{}, results + row);
      }
    }
  }
}

void Stretch::run_row_by_row(const Operation& operation, std::size_t rows) {
  const double* guard = operation.guard == kNone ? nullptr : cells(operation.guard);
  const double* a = cells(operation.operands[0]);
  const double* b = cells(operation.operands[1]);
  double* results = cells(operation.result);
  for (std::size_t row = 0; row < rows; ++row) {
    const bool runs = guard == nullptr || guard[row] != 0;
    results[row] = runs ? compute(program_, *operation.instruction, a[row], b[row], 0) : 0;
  }
}

// An empty column for each live value that the factor lacks.
std::vector<Column> Stretch::make_results(std::size_t rows) const {
  std::vector<Column> results;
  for (const Value& value : values_) {
    if (value.column == kNone) results.push_back({value.id, {}});
  }
  check_factor_fits(static_cast<double>(rows), values_.size(), budget_);
  budget_.spend(results.size() * (40 + rows));
  for (Column& result : results) result.cells.reserve(rows);
  return results;
}

void Stretch::append_results(std::vector<Column>& results, std::size_t rows) {
  const std::span<const Value> made = std::span(values_).last(results.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    const double* first = cells(made[i].held_in);
    results[i].cells.insert(results[i].cells.end(), first, first + rows);
  }
}

void Stretch::drop_dead_columns() {
  std::vector<Column>& columns = factor_->columns;
  std::size_t kept = 0;
  for (; kept < values_.size() && values_[kept].column != kNone; ++kept) {
    std::swap(columns[kept], columns[values_[kept].column]);
  }
  columns.resize(kept);
  if (loses_state_) factor_->merged = false;
}

void Stretch::run() {
  std::vector<Column> results = make_results(factor_->rows());
  prepare(static_cast<double>(factor_->rows()));
  for (std::size_t first = 0; first < factor_->rows(); first += kBlockRows) {
    const std::size_t rows = std::min(kBlockRows, factor_->rows() - first);
    for (const auto& [column, to] : loads_) {
      std::copy_n(&factor_->columns[column].cells[first], rows, cells(to));
    }
    run_operations(rows);
    append_results(results, rows);
  }
  drop_dead_columns();
  std::ranges::move(results, std::back_inserter(factor_->columns));
}

}  // namespace truehit::exact
