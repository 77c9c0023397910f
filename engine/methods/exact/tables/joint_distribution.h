// The joint distribution of the live values, as a product of independent factors.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/methods/exact/tables/distribution.h"
#include "engine/methods/exact/tables/factor.h"
#include "engine/methods/exact/tables/largest_table.h"

namespace truehit::exact {

// A value is in one of three forms: known for certain, a column of one factor, or undrawn. An
// undrawn value is independent of all others, and is kept as its Distribution until it is needed.
class JointDistribution {
 public:
  // Every ValueId is below `values`. The program's constants start as known.
  JointDistribution(const Program& program, std::size_t values, Budget& budget);

  bool is_known(ValueId id) const { return slots_[id].factor == kNoFactor && !slots_[id].undrawn; }
  double known(ValueId id) const { return slots_[id].known; }
  Distribution* undrawn(ValueId id) const { return slots_[id].undrawn; }

  // Whether a value is random, and independent of every other.
  bool is_independent(ValueId id) const;

  // The number of rows or outcomes in which a value is stored.
  std::uint64_t size(ValueId id) const;

  // The factor in which a value is a column, if any, until the next take() or put().
  const Factor* factor_of(ValueId id) const;

  void set_known(ValueId id, double value) { slots_[id] = {.known = value}; }

  // `distribution` must outlive the value.
  void set_undrawn(ValueId id, Distribution& distribution);

  // Removes the factors that hold these values, and gives their product. Known values stay out.
  Factor take(std::span<const ValueId> ids);

  // Adds a factor that is independent of the rest. A column with one value becomes known.
  void put(Factor factor);

  // A value's column in a factor that was taken, or else its known value.
  Cells cells(const Factor& factor, ValueId id) const;

  // Makes `to` equal to `from`, which is forgotten if `moving`.
  void copy(ValueId from, ValueId to, bool moving);

  void forget(ValueId id);

  // take() describes its products in this, and so should a step that adds rows in another way.
  LargestTable& largest_table() { return largest_table_; }

 private:
  static constexpr std::uint32_t kNoFactor = ~std::uint32_t{0};

  struct Slot {
    double known = 0;
    Distribution* undrawn = nullptr;
    std::uint32_t factor = kNoFactor;
  };

  Factor take_one(ValueId id);
  void check_product(std::span<const ValueId> ids);

  Budget& budget_;
  std::vector<Slot> slots_;
  std::vector<Factor> factors_;
  std::vector<std::uint32_t> unused_factors_;
  std::vector<ValueId> parts_;  // a value for each factor of a product
  LargestTable largest_table_;
};

}  // namespace truehit::exact
