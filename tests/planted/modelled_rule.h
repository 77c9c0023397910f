// Seeded rules, each with a model in plain C++ that gives its true figures apart from the engine.
//
// A rule turns its inputs `a` and `b` into a `level` from 0 to 100, by one of several curves. One
// of several mechanics then rolls the output `y` from that level.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <string>

namespace truehit::test::modelled {

// Choices that a seed decides, the same everywhere.
class Picker {
 public:
  explicit Picker(std::uint64_t seed) : bits_(seed) {}

  int between(int low, int high) {
    return low + static_cast<int>(bits_() % static_cast<std::uint64_t>(high - low + 1));
  }
  bool one_in(int count) { return between(1, count) == 1; }

 private:
  std::mt19937_64 bits_;
};

using Chances = std::map<double, double>;  // of each possible value

struct Truth {
  std::optional<double> figure;  // of `y`; none if a trial is faulty or its `given` cannot hold
  Chances chances;               // of `y`, if it is a number with a table
  bool is_faulty = false;
  double cut_off = 0;  // the chance that a loop's limit stops a trial

  bool is_cut_off() const { return cut_off > 1e-9; }
  bool is_sound() const { return figure && !is_cut_off(); }
};

// Its figure only rises, or only falls, with the level.
struct Mechanic {
  std::string text;
  std::string formula;  // in terms of `claimed`, a level; empty if it has none
  std::function<Truth(double level)> truth;
  double scale = 1;            // about as far as its values, or its figures, lie apart
  bool is_chance = false;      // whether its figure is
  bool is_solved = true;       // whether the solver can work it out
  bool is_total = true;        // whether each level has a sound figure
  bool has_jackpot = false;    // whether a small sample tends to miss a part of its mean
  std::string quantity = "y";  // as `solve` names the figure
  Chances roll;                // of the term `roll`, if it has one
};

// What is added to the level where `a` lies from `from` to `to`.
struct Bump {
  double from = 0;
  double to = 0;
  double size = 0;
};

inline constexpr int kMostB = 5;  // `b` is a whole number from 0

struct ModelledRule {
  bool is_whole = true;  // of `a`
  double most_a = 0;     // `a` runs from 0
  double usual_a = 0;    // the defaults. Each input's `within` is its whole range.
  int usual_b = 0;
  std::string curve_text;
  std::function<double(double a, double b)> curve;
  Mechanic mechanic;
  bool has_formula = false;
  Bump change;  // to the rule, which its formula follows
  Bump slip;    // to the formula alone

  std::string text() const;
  double level(double a, double b) const;
  double claimed_level(double a, double b) const;  // by the formula
  Truth truth(double a, double b) const { return mechanic.truth(level(a, b)); }
  double any_a(Picker& pick) const;
};

Mechanic make_mechanic(Picker& pick);

// `suits` chooses among the mechanics.
ModelledRule make_rule(Picker& pick, bool is_whole,
                       const std::function<bool(const Mechanic&)>& suits = {});

// More false alarms than this, in `rounds` that each have a chance of `alpha`, are no bad luck.
std::size_t most_false_alarms(std::size_t rounds, double alpha);

}  // namespace truehit::test::modelled
