// Continuous values, kept symbolically as affine functions of a sum of draws.
//
// A comparison, a rounding, a min, a max or an abs is piecewise linear: it cuts the range of the
// sum into pieces, and in each piece the result is again a number or an affine function of the sum.
// A product, a quotient, a min or a max of independent values is a new summand, with a Law.
//
// A cut gives its window to every cell of the row that has the same sum. Any other cell that shares
// a roll with that sum is lost: its distribution is no longer known, and reading it is refused.
// Often it is never read, like a variable's old value in the branch that replaces it.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "engine/methods/exact/continuous/laws.h"
#include "engine/methods/exact/tables/factor.h"
#include "engine/methods/program/program.h"

namespace truehit::exact {

// In a factor, a continuous value is a NaN whose payload is the index of its affine form, or
// says where it was lost.
inline bool is_continuous(double cell) {
  return std::isnan(cell);
}

// One result of an instruction, with its chance.
struct Piece {
  double value = 0;
  double chance = 1;
  const DrawSum* sum = nullptr;  // if set, this result means that the sum lies in `window`
  Interval window;
};
using Pieces = std::vector<Piece>;

class ContinuousValues {
 public:
  ContinuousValues(const Program& program, Budget& budget)
      : program_(program), budget_(budget), laws_(budget) {}

  // Starts a new instruction, whose draws are independent of all earlier ones.
  void start_step() { ++step_; }

  // Appends the pieces of a continuous draw, or of an instruction with a continuous operand.
  // Returns a bound on the chance that rounding takes a trial to another piece than its draws' own.
  double apply(const Instruction& instruction, double a, double b, Pieces& pieces);

  // Another cell of the same row, conditioned on `instruction` having given `piece`.
  double condition_on(const Piece& piece, double cell, const Instruction& instruction);

  // Renames the rolls of each sum that no other cell of its row shares, so that rows which differ
  // only in which like draws they added can merge. All cells that share a roll are in one factor.
  void forget_names(Factor& factor);

  // The mean and deviation of any cell.
  TruncatedMoments moments(double cell);

  // Adds a cell with these moments to `pool`. A normal one is cut at `cuts`, which are deviations
  // from its centre and ascend.
  void stratify(double cell, const TruncatedMoments& whole, std::span<const double> cuts,
                StrataPool& pool) const;

  bool has_sliver() const { return has_sliver_; }  // as ExactOutput::has_sliver

 private:
  // Forms stand for real numbers, but trials compute in doubles. The two agree only on differences
  // well above rounding error: at least this share of the numbers involved.
  static constexpr double kResolution = 1e-9;
  static constexpr std::string_view kMostlyRounding =
      "depends on the rounding error of a continuous value";

  // continuous.cpp: instructions.
  void draw(double a, double b, Pieces& pieces);
  void operate(double a, double b, Pieces& pieces);
  AffineForm multiply(double a, double b);
  AffineForm divide(double a, double b);
  AffineForm larger(AffineForm x, AffineForm y);
  AffineForm product(Law::Kind kind, const AffineForm& x, const AffineForm& y = {});
  void take_extreme(double a, double b, Pieces& pieces);
  [[noreturn]] void refuse(std::string_view what) const { refuse_at(*instruction_, what); }
  [[noreturn]] void refuse_at(const Instruction& instruction, std::string_view what) const;

  // continuous_forms.cpp: cells, and the arithmetic of their forms.
  static double magnitude_of(const AffineForm& form);
  static double rounding_of(const AffineForm& form) { return 0x1p-51 * magnitude_of(form); }
  double lose();  // gives a cell that the current instruction has lost
  static bool has_form(double cell);
  std::size_t index_of(double cell) const;
  AffineForm form_of(double cell) const;
  double cell_of(const AffineForm& form) { return cell_of(form, inherited_error_); }
  double cell_of(const AffineForm& form, double inherited_error);
  double error_of(double cell) const;
  // The name of one of the rolls that this step makes or renames.
  std::uint64_t roll_name(std::uint64_t index = 0) const { return (step_ << 24) + index; }
  bool share_a_roll(const DrawSum& a, const DrawSum& b);
  AffineForm form_of_sum(DrawSum draws, double offset);
  AffineForm with_new_names(const AffineForm& form, DrawSum draws);
  ScaledDraw summand_of(Law::Kind kind, const AffineForm& x, const AffineForm& y,
                        std::uint64_t name);
  AffineForm derived(Law::Kind kind, const AffineForm& x, const AffineForm& y = {});
  DrawSum scaled_draws(const AffineForm& form, std::uint64_t name);
  AffineForm add(const AffineForm& a, const AffineForm& b);
  AffineForm scaled(AffineForm form, Operator op, double by) const;
  AffineForm minus(const AffineForm& form) const { return scaled(form, Operator::kMultiply, -1); }

  // continuous_cuts.cpp: tests and roundings.
  void compare(const AffineForm& x, const AffineForm& y, Pieces& pieces);
  void choose(const AffineForm& test, const AffineForm& negative, const AffineForm& positive,
              double tie, Pieces& pieces);
  void round(const AffineForm& form, Pieces& pieces);
  void check_cuttable(const AffineForm& form) const;
  void cut(const AffineForm& form, const std::vector<double>& edges,
           const std::vector<AffineForm>& results, Pieces& pieces);
  void note_edges(const AffineForm& form, std::span<const double> edges, double window_chance);

  const Program& program_;
  Budget& budget_;
  Laws laws_;
  const Instruction* instruction_ = nullptr;  // the current one
  std::uint64_t step_ = 0;
  double inherited_error_ = 0;  // what the current result has from the rounding of its operands
  double stray_chance_ = 0;     // of the current instruction and operands
  bool has_sliver_ = false;
  std::set<DrawSum> sums_;
  std::set<std::vector<std::uint64_t>> sources_;
  std::vector<const Instruction*> lost_at_;  // for each payload of a lost cell
  std::vector<AffineForm> forms_;
  std::vector<double> errors_;  // how far a trial's double may be from each form's real number
  std::map<AffineForm, std::uint64_t> indices_;
};

}  // namespace truehit::exact
