#include "engine/methods/exact/tables/joint_distribution.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace truehit::exact {

JointDistribution::JointDistribution(const Program& program, std::size_t values, Budget& budget)
    : budget_(budget), slots_(values) {
  for (ValueId id = 0; id < program.code.size(); ++id) {
    // Adding 0 turns -0 into 0. The two zeros give equal results, and must count as one state.
    if (program.is_constant(id)) slots_[id].known = program.constant(id) + 0.0;
  }
}

bool JointDistribution::is_independent(ValueId id) const {
  const Slot& slot = slots_[id];
  return slot.undrawn || (slot.factor != kNoFactor && factors_[slot.factor].columns.size() == 1);
}

std::uint64_t JointDistribution::size(ValueId id) const {
  const Slot& slot = slots_[id];
  if (slot.undrawn) return slot.undrawn->size();
  return slot.factor == kNoFactor ? 1 : factors_[slot.factor].rows();
}

void JointDistribution::set_undrawn(ValueId id, Distribution& distribution) {
  set_known(id, distribution.lowest() + 0.0);
  if (distribution.size() > 1) slots_[id].undrawn = &distribution;
}

Factor JointDistribution::take_one(ValueId id) {
  if (Distribution* from = std::exchange(slots_[id].undrawn, nullptr)) {
    check_factor_fits(static_cast<double>(from->size()), 1, budget_);
    from->list(budget_);
    budget_.spend(60 + from->size());
    Factor factor{.weights = from->weights()};
    factor.columns.push_back({id, from->values()});
    return factor;
  }
  unused_factors_.push_back(slots_[id].factor);
  Factor factor = std::move(factors_[slots_[id].factor]);
  for (const Column& column : factor.columns) slots_[column.id].factor = kNoFactor;
  budget_.release(factor.bytes());
  return factor;
}

// The whole need is checked first, so that a refusal can say whether a larger budget would do.
void JointDistribution::check_product(std::span<const ValueId> ids) {
  double rows = 1;
  double undrawn_rows = 1;  // the others may shrink when they are merged
  parts_.clear();
  for (const ValueId id : ids) {
    const auto has_it = [&](ValueId part) { return slots_[part].factor == slots_[id].factor; };
    if (is_known(id) || (!undrawn(id) && std::ranges::any_of(parts_, has_it))) continue;
    parts_.push_back(id);
    rows *= static_cast<double>(size(id));
    if (undrawn(id)) undrawn_rows *= static_cast<double>(size(id));
  }
  if (largest_table_.is_replaced_by(rows)) {
    for (const ValueId id : parts_) {
      undrawn(id) ? largest_table_.add(id, *undrawn(id))
                  : largest_table_.add(factors_[slots_[id].factor]);
    }
  }
  if (undrawn_rows > 1) check_factor_fits(undrawn_rows, 1, budget_);
}

Factor JointDistribution::take(std::span<const ValueId> ids) {
  check_product(ids);
  std::optional<Factor> product;
  for (const ValueId id : ids) {
    if (is_known(id)) continue;
    if (product) {
      product->multiply(take_one(id), budget_);
    } else {
      product = take_one(id);
    }
  }
  return product ? std::move(*product) : Factor{};
}

void JointDistribution::put(Factor factor) {
  std::size_t compared = 0;
  std::erase_if(factor.columns, [&](const Column& column) {
    // A continuous value is a NaN, which equals nothing, so it stays a column.
    const double first = column.cells.front();
    set_known(column.id, first);
    const auto other =
        std::ranges::find_if(column.cells, [&](double cell) { return cell != first; });
    compared += other - column.cells.begin();
    return other == column.cells.end();
  });
  budget_.spend(20 + 10 * factor.columns.size() + compared / 2);
  if (factor.columns.empty()) return;
  budget_.hold(factor.bytes());
  if (unused_factors_.empty()) {
    unused_factors_.push_back(static_cast<std::uint32_t>(factors_.size()));
    factors_.emplace_back();
  }
  for (const Column& column : factor.columns) slots_[column.id].factor = unused_factors_.back();
  factors_[unused_factors_.back()] = std::move(factor);
  unused_factors_.pop_back();
}

const Factor* JointDistribution::factor_of(ValueId id) const {
  return slots_[id].factor == kNoFactor ? nullptr : &factors_[slots_[id].factor];
}

Cells JointDistribution::cells(const Factor& factor, ValueId id) const {
  const Column* column = factor.find(id);
  return column ? Cells{column->cells.data(), 1} : Cells{&slots_[id].known, 0};
}

void JointDistribution::copy(ValueId from, ValueId to, bool moving) {
  if (is_known(from)) return set_known(to, known(from));
  if (moving) {
    slots_[to] = std::exchange(slots_[from], {});
    if (undrawn(to)) return;
    std::ranges::find(factors_[slots_[to].factor].columns, from, &Column::id)->id = to;
    return;
  }
  Factor factor = take_one(from);
  budget_.spend(30 + factor.rows());
  factor.columns.push_back({to, factor.find(from)->cells});
  put(std::move(factor));
}

void JointDistribution::forget(ValueId id) {
  slots_[id].undrawn = nullptr;
  if (is_known(id)) return;
  Factor factor = take_one(id);
  factor.drop({&id, 1});
  put(std::move(factor));
}

}  // namespace truehit::exact
