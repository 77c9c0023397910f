// One case of a built-in rule, set up by input name, and what the engine makes of it.
#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "engine/methods/exact/solver.h"
#include "engine/rule/tree.h"

namespace truehit::test {

// The chance of each value of a whole number.
using Chances = std::map<int, double>;

class Matchup {
 public:
  // `rule` must outlive it.
  explicit Matchup(const Rule& rule) : rule_(&rule), inputs_(rule.inputs.size()) {}

  Matchup& set(std::string_view input, double value);
  Matchup& set(std::string_view input, std::string_view text);

  double formula(std::string_view output) const;

  // These solve the case once, until an input changes.
  double exact(std::string_view output);
  double share(std::string_view output, std::string_view choice);
  double chance_of(std::string_view output, double value) {
    return solved(output).probability(value);
  }
  bool has_value(std::string_view output) { return solved(output).mean.has_value(); }

  // The largest difference between the chances that the solver and `expected` give a value.
  double distance(std::string_view output, const Chances& expected);

  // The inputs that are set, for a failure's message.
  std::string describe() const;

 private:
  std::size_t output_index(std::string_view output) const;
  const ExactOutput& solved(std::string_view output);

  const Rule* rule_;
  Inputs inputs_;
  std::vector<ExactOutput> solution_;
};

// Test inputs that are the same with every standard library.
class Picker {
 public:
  explicit Picker(std::uint32_t seed) : engine_(seed) {}

  int between(int low, int high) {
    return low + static_cast<int>(engine_() % static_cast<std::uint32_t>(high - low + 1));
  }
  bool one_in(int n) { return between(1, n) == 1; }

  template <typename T>
  T of(const std::vector<T>& values) {
    return values[engine_() % values.size()];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace truehit::test
