// Finds the values that depend on just one small whole number, such as a level or a target, and
// that are quicker to look up than to compute.
#pragma once

#include <optional>
#include <vector>

#include "engine/methods/sample/kernel_choice.h"

namespace truehit::sample {

class Lookups {
 public:
  // `program` must outlive it.
  explicit Lookups(const Program& program);

  // The kernel that looks up this value, or this draw's chance, if that pays.
  std::optional<KernelChoice> choose(ValueId id) const;

  // The table for such a kernel.
  Table table_for(ValueId id) const;

  static bool has_table(KernelName kernel);

 private:
  struct Function {
    ValueId index = kFalse;    // its argument; kFalse if the value is no such function
    std::size_t cost = 0;      // of its arithmetic, in bits written for each trial
    std::vector<double> rows;  // for each number of the index's range
  };

  ValueId index_of(ValueId id) const;
  double in_row(ValueId id, std::size_t row) const;
  Function function_for(ValueId id) const;

  const Program& program_;
  std::vector<Function> functions_;
};

}  // namespace truehit::sample
