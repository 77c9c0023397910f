// Continuous values, kept symbolically as affine functions of a sum of draws.
//
// A comparison, a rounding, a min, a max or an abs is piecewise linear: it cuts the range of the
// sum into pieces, and in each piece the result is again a number or an affine function of the sum.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "engine/methods/exact/draw_sum.h"
#include "engine/methods/exact/strata.h"
#include "engine/methods/program/program.h"

namespace truehit::exact {

// In a factor, a continuous value is a NaN whose payload is the index of its affine form.
inline bool is_continuous(double cell) {
  return std::isnan(cell);
}

// offset + scale * sum, given that the sum is between `low` and `high`. A number has no sum.
struct AffineForm {
  double offset = 0;
  double scale = 0;
  const DrawSum* sum = nullptr;
  double low = Interval{}.low;
  double high = Interval{}.high;
  // The step that computed the form. Equal forms from different steps may round differently.
  std::uint64_t step = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
  auto operator<=>(const AffineForm&) const = default;
};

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
  ContinuousValues(const Program& program, Budget& budget) : program_(program), budget_(budget) {}

  // Starts a new instruction, whose draws are independent of all earlier ones.
  void start_step() { ++step_; }

  // Appends the pieces of a continuous draw, or of an instruction with a continuous operand.
  // Returns a bound on the chance that rounding takes a trial to another piece than its draws' own.
  double apply(const Instruction& instruction, double a, double b, Pieces& pieces);

  // Another cell of the same row, conditioned on `instruction` having given `piece`.
  double condition_on(const Piece& piece, double cell, const Instruction& instruction);

  // The mean and deviation of any cell.
  TruncatedMoments moments(double cell);

  // Adds a cell with these moments to `pool`. A normal one is cut at `cuts`, which are deviations
  // from its centre and ascend.
  void stratify(double cell, const TruncatedMoments& whole, std::span<const double> cuts,
                StrataPool& pool) const;

  bool has_sliver() const { return has_sliver_; }  // as ExactOutput::has_sliver

 private:
  AffineForm form_of(double cell) const;
  double cell_of(const AffineForm& form) { return cell_of(form, inherited_error_); }
  double cell_of(const AffineForm& form, double inherited_error);
  double error_of(double cell) const;
  AffineForm form_of_sum(DrawSum draws, double offset);
  DrawSum scaled_draws(const AffineForm& form) const;
  AffineForm add(const AffineForm& a, const AffineForm& b);
  AffineForm scaled(AffineForm form, Operator op, double by) const;
  AffineForm minus(const AffineForm& form) const { return scaled(form, Operator::kMultiply, -1); }

  void draw(double a, double b, Pieces& pieces);
  void operate(double a, double b, Pieces& pieces);
  void compare(const AffineForm& x, const AffineForm& y, Pieces& pieces);
  void choose(const AffineForm& test, const AffineForm& negative, const AffineForm& positive,
              double tie, Pieces& pieces);
  void round(const AffineForm& form, Pieces& pieces);
  void cut(const AffineForm& form, const std::vector<double>& edges,
           const std::vector<AffineForm>& results, Pieces& pieces);
  void note_edges(const AffineForm& form, std::span<const double> edges, double window_chance);
  [[noreturn]] void refuse(std::string_view what) const;

  const Program& program_;
  Budget& budget_;
  const Instruction* instruction_ = nullptr;  // the current one
  std::uint64_t step_ = 0;
  double inherited_error_ = 0;  // what the current result has from the rounding of its operands
  double stray_chance_ = 0;     // of the current instruction and operands
  bool has_sliver_ = false;
  std::set<DrawSum> sums_;
  std::vector<AffineForm> forms_;
  std::vector<double> errors_;  // how far a trial's double may be from each form's real number
  std::map<AffineForm, std::uint64_t> indices_;
};

}  // namespace truehit::exact
