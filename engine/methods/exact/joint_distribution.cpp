#include "engine/methods/exact/joint_distribution.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace truehit::exact {

State::State(const Program& program, std::size_t values, Meter& meter)
    : meter_(meter), slots_(values) {
  for (ValueId id = 0; id < program.code.size(); ++id) {
    // Adding 0 turns -0 into 0. No result can tell them apart, and they must count as one state.
    if (program.is_constant(id)) slots_[id].known = program.constant(id) + 0.0;
  }
}

bool State::is_alone(ValueId id) const {
  const Slot& slot = slots_[id];
  return slot.undrawn || (slot.table != kNoTable && tables_[slot.table].columns.size() == 1);
}

std::size_t State::size(ValueId id) const {
  const Slot& slot = slots_[id];
  if (slot.undrawn) return slot.undrawn->size();
  return slot.table == kNoTable ? 1 : tables_[slot.table].rows();
}

void State::set_undrawn(ValueId id, Distribution& distribution) {
  set_known(id, distribution.lowest() + 0.0);
  if (distribution.size() > 1) slots_[id].undrawn = &distribution;
}

Table State::take_one(ValueId id) {
  if (Distribution* from = std::exchange(slots_[id].undrawn, nullptr)) {
    check_table_fits(static_cast<double>(from->size()), 1, meter_);
    from->list(meter_);
    meter_.spend(60 + from->size());
    Table table{.weights = from->weights()};
    table.columns.push_back({id, from->values()});
    return table;
  }
  unused_tables_.push_back(slots_[id].table);
  Table table = std::move(tables_[slots_[id].table]);
  for (const Column& column : table.columns) slots_[column.id].table = kNoTable;
  meter_.release(table.bytes());
  return table;
}

Table State::take(std::span<const ValueId> ids) {
  std::optional<Table> product;
  for (const ValueId id : ids) {
    if (is_known(id)) continue;
    if (product) {
      product->multiply(take_one(id), meter_);
    } else {
      product = take_one(id);
    }
  }
  return product ? std::move(*product) : Table{};
}

void State::put(Table table) {
  meter_.spend(20 + 10 * table.columns.size());
  std::erase_if(table.columns, [&](const Column& column) {
    // A continuous value is a NaN, which equals nothing, so it stays a column.
    const double first = column.cells.front();
    set_known(column.id, first);
    return std::ranges::all_of(column.cells, [&](double cell) { return cell == first; });
  });
  if (table.columns.empty()) return;
  meter_.hold(table.bytes());
  if (unused_tables_.empty()) {
    unused_tables_.push_back(static_cast<std::uint32_t>(tables_.size()));
    tables_.emplace_back();
  }
  for (const Column& column : table.columns) slots_[column.id].table = unused_tables_.back();
  tables_[unused_tables_.back()] = std::move(table);
  unused_tables_.pop_back();
}

Cells State::cells(const Table& table, ValueId id) const {
  const Column* column = table.find(id);
  return column ? Cells{column->cells.data(), 1} : Cells{&slots_[id].known, 0};
}

void State::copy(ValueId from, ValueId to, bool moving) {
  if (is_known(from)) return set_known(to, known(from));
  if (moving) {
    slots_[to] = std::exchange(slots_[from], {});
    if (undrawn(to)) return;
    std::ranges::find(tables_[slots_[to].table].columns, from, &Column::id)->id = to;
    return;
  }
  Table table = take_one(from);
  meter_.spend(30 + table.rows());
  table.columns.push_back({to, table.find(from)->cells});
  put(std::move(table));
}

void State::forget(ValueId id) {
  slots_[id].undrawn = nullptr;
  if (is_known(id)) return;
  Table table = take_one(id);
  table.drop({&id, 1});
  put(std::move(table));
}

}  // namespace truehit::exact
