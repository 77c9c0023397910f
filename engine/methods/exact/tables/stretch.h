// A stretch of steps that draw nothing and read from one factor, run on a block of rows at a time.
//
// A value that is made and last read within the stretch never becomes a column. If the stretch
// follows a draw, the draw's outcomes are never all listed either: each block of them goes through
// the steps and is merged into the result.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "engine/methods/exact/slice/slice.h"
#include "engine/methods/exact/tables/joint_distribution.h"
#include "engine/methods/exact/tables/row_keys.h"

namespace truehit::exact {

// The value of an instruction that draws nothing, with its guard true. Throws its fault, if any.
// Where the slice ignores a guard, operands can be meaningless, and any finite result will do.
double compute(const Program& program, const Instruction& instruction, double a, double b,
               double c);

// One object serves for many stretches, so that its buffers are allocated once.
class Stretch {
 public:
  Stretch(const Program& program, const JointDistribution& joint, Budget& budget)
      : program_(program), joint_(joint), budget_(budget) {}

  // Begins with a factor that has been taken, and with the value of a draw if `drawn` is not
  // kFalse.
  void start(Factor& factor, ValueId drawn);

  bool has(ValueId id) const { return find(id) != nullptr; }
  std::size_t size() const { return operations_.size(); }

  // Each value that the step reads must be known, or in the stretch.
  void add(const Step& step);
  void drop(std::span<const ValueId> ids);

  // Each of these leaves the factor with just the values that are still alive.
  void run();
  void run_after_draw(std::span<const Shifted> draws);  // one for each row, with no shift

 private:
  using Register = std::uint32_t;  // a block of one value's cells
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Value {
    ValueId id = kFalse;
    std::uint32_t column = kNone;  // if it comes from the factor
    Register held_in = kNone;      // once it is needed
  };
  struct Load {
    std::uint32_t column = 0;
    Register to = 0;
  };
  struct Constant {
    double value = 0;
    Register to = 0;
  };
  struct Operation {
    const Instruction* instruction = nullptr;
    std::array<Register, 3> operands{};
    Register guard = kNone;  // kNone if it holds in every row
    Register result = 0;
  };

  const Value* find(ValueId id) const;
  Register register_of(ValueId id);
  double* cells(Register held_in) { return &registers_[held_in * kBlockRows]; }

  // Charges for this many rows, and makes the registers ready.
  void prepare(double rows);
  void run_operations(std::size_t rows);
  void run_row_by_row(const Operation& operation, std::size_t rows);
  std::vector<Column> make_results(std::size_t rows) const;
  void append_results(std::vector<Column>& results, std::size_t rows);
  void drop_dead_columns();

  // stretch_after_draw.cpp
  template <typename Visit>
  void for_each_block(std::span<const Shifted> draws, const Visit& visit);
  std::optional<Packing> find_packing(const Range& drawn) const;
  void list_outcomes(std::span<const Shifted> draws, std::size_t outcomes);
  void merge_outcomes(std::span<const Shifted> draws, std::size_t outcomes, const Packing& packing);

  const Program& program_;
  const JointDistribution& joint_;
  Budget& budget_;
  Factor* factor_ = nullptr;
  bool loses_state_ = false;   // whether a column or the draw is dropped, so that rows may be equal
  ValueId drawn_ = kFalse;     // it is in register 0
  std::vector<Value> values_;  // those that are alive, with the factor's first
  std::vector<Load> loads_;
  std::vector<Constant> constants_;
  std::vector<Operation> operations_;
  std::vector<Register> free_;
  Register registers_used_ = 0;
  std::vector<double> registers_;
};

}  // namespace truehit::exact
