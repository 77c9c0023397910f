// The joint distribution of the values that will still be read, as a product of independent tables.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/distribution.h"
#include "engine/methods/exact/factor.h"

namespace truehit::exact {

// Each value is known for certain, or is a column of one table, or is a draw from a distribution
// that is independent of all else and has not been needed yet.
class State {
 public:
  // Values are numbered below `values`. The program's constants start as known.
  State(const Program& program, std::size_t values, Meter& meter);

  bool is_known(ValueId id) const { return slots_[id].table == kNoTable && !slots_[id].undrawn; }
  double known(ValueId id) const { return slots_[id].known; }
  Distribution* undrawn(ValueId id) const { return slots_[id].undrawn; }

  // Whether a value is random, and independent of every other.
  bool is_alone(ValueId id) const;

  // The number of states in which a value is held.
  std::size_t size(ValueId id) const;

  void set_known(ValueId id, double value) { slots_[id] = {.known = value}; }

  // `distribution` must outlive the value.
  void set_undrawn(ValueId id, Distribution& distribution);

  // Removes the tables that hold these values, and gives their product. Known values stay out.
  Table take(std::span<const ValueId> ids);

  // Adds a table that is independent of the rest. A column with one value becomes known.
  void put(Table table);

  // A value's column in a table that was taken, or else its known value.
  Cells cells(const Table& table, ValueId id) const;

  // Makes `to` equal to `from`, which is forgotten if `moving`.
  void copy(ValueId from, ValueId to, bool moving);

  void forget(ValueId id);

 private:
  static constexpr std::uint32_t kNoTable = ~std::uint32_t{0};

  struct Slot {
    double known = 0;
    Distribution* undrawn = nullptr;
    std::uint32_t table = kNoTable;
  };

  Table take_one(ValueId id);

  Meter& meter_;
  std::vector<Slot> slots_;
  std::vector<Table> tables_;
  std::vector<std::uint32_t> unused_tables_;
};

}  // namespace truehit::exact
