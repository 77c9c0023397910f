// Continuous values, kept as formulas in their draws until a step needs to know more.
//
// A comparison, a rounding, a min, a max or an abs cuts the range of a sum of draws into pieces. In
// each piece the result is again a plain number or a linear function of that sum.
#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "engine/methods/exact/draw_sum.h"
#include "engine/methods/program/program.h"

namespace truehit::exact {

// In a table, a continuous value is a NaN whose payload is the number of its formula.
inline bool is_continuous(double cell) {
  return std::isnan(cell);
}

// One of the ways in which an instruction can come out.
struct Piece {
  double value = 0;
  double chance = 1;
  const Terms* sum = nullptr;  // the sum that this tells something about, if any
  Interval window;             // what it tells
};

class Continuum {
 public:
  Continuum(const Program& program, Meter& meter) : program_(program), meter_(meter) {}

  // Draws made after this are independent of those before.
  void start_step() { ++step_; }

  // Appends the pieces of a continuous draw, or of an instruction with a continuous operand.
  void apply(const Instruction& instruction, double a, double b, std::vector<Piece>& pieces);

  // What another cell of the same row becomes in a piece of `instruction`.
  double within(const Piece& piece, double cell, const Instruction& instruction);

  // The mean and variance of any cell.
  Portion moments(double cell);

 private:
  // offset + scale * sum, given that the sum is between `low` and `high`. A plain number has none.
  struct Form {
    double offset = 0;
    double scale = 0;
    const Terms* sum = nullptr;
    double low = Interval{}.low;
    double high = Interval{}.high;
    // The step that last did arithmetic on it. Equal formulas from different steps may round apart.
    std::uint64_t step = 0;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads a defaulted <=>.
    auto operator<=>(const Form&) const = default;
  };

  Form form_of(double cell) const;
  double cell_of(const Form& form);
  Form form_of_sum(Terms terms, double offset);
  Terms plain_terms(const Form& form) const;
  Form add(const Form& a, const Form& b);
  Form scaled(Form form, Operator op, double by) const;

  static double size_of(const Form& form);

  void draw(double a, double b, std::vector<Piece>& pieces);
  void operate(double a, double b, std::vector<Piece>& pieces);
  void choose(const Form& test, const Form& negative, const Form& positive, double tie,
              std::vector<Piece>& pieces);
  void round(const Form& form, std::vector<Piece>& pieces);
  void cut(const Form& form, const std::vector<double>& edges, const std::vector<Form>& results,
           std::vector<Piece>& pieces);
  [[noreturn]] void refuse(std::string_view what) const;

  const Program& program_;
  Meter& meter_;
  const Instruction* instruction_ = nullptr;  // the one being carried out
  std::uint64_t step_ = 0;
  std::set<Terms> sums_;
  std::vector<Form> forms_;
  std::map<Form, std::uint64_t> numbers_;
};

}  // namespace truehit::exact
