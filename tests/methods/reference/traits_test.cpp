// Each row of traits claims what the reference arithmetic does: no more, and no less.
#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

#include "engine/methods/reference/arithmetic.h"
#include "engine/methods/reference/reference.h"
#include "engine/rule/faults.h"
#include "tests/support/catch.h"

namespace truehit::test {
namespace {

bool is_whole(double x) {
  return x == std::floor(x);
}

// Ascending: the quarters near 0, and numbers of many sizes with the whole numbers next to them.
std::vector<double> generated_operands() {
  std::vector<double> all;
  for (int quarters = -12; quarters <= 12; ++quarters) all.push_back(quarters / 4.0);
  std::mt19937 random(1);
  for (int exponent = -40; exponent <= 30; exponent += 2) {
    const double x = std::ldexp(static_cast<double>(random()), exponent);
    all.insert(all.end(), {x, -x, std::ceil(x), -std::ceil(x)});
  }
  std::ranges::sort(all);
  return all;
}

// Whether `claim(a, b, result)` holds wherever the result is finite.
bool always(Operator op, const std::function<bool(double, double, double)>& claim) {
  const std::vector<double> operands = generated_operands();
  for (const double a : operands) {
    for (const double b : operands) {
      const double result = reference::apply(op, a, b);
      if (std::isfinite(result) && !claim(a, b, result)) return false;
    }
  }
  return true;
}

// Whether the finite results are in one run, which only rises or only falls.
bool is_monotonic(std::vector<double> results) {
  const auto finite = [](double x) { return std::isfinite(x); };
  while (!results.empty() && !finite(results.back())) results.pop_back();
  results.erase(results.begin(), std::ranges::find_if(results, finite));
  return std::ranges::all_of(results, finite) &&
         (std::ranges::is_sorted(results) || std::ranges::is_sorted(results, std::greater()));
}

}  // namespace

TEST_CASE("an operator's row says whether it reads a second operand, and when it gives wholes") {
  for (const Operator op : kAllOperators) {
    INFO(traits(op).name);
    CHECK(is_unary(op) ==
          always(op, [&](double a, double, double y) { return y == reference::apply(op, a, 7); }));
    const bool always_whole = always(op, [](double, double, double y) { return is_whole(y); });
    const bool keeps_whole = always(op, [](double a, double b, double y) {
      return !is_whole(a) || !is_whole(b) || is_whole(y);
    });
    CHECK(traits(op).whole == (always_whole  ? OperatorTraits::kAlwaysWhole
                               : keeps_whole ? OperatorTraits::kKeepsWhole
                                             : OperatorTraits::kFractional));
  }
}

TEST_CASE("an operator's row says whether it is monotonic") {
  const std::vector<double> operands = generated_operands();
  for (const Operator op : kAllOperators) {
    bool monotonic = true;
    for (const double fixed : operands) {
      std::vector<double> along_first;
      std::vector<double> along_second;
      for (const double moving : operands) {
        along_first.push_back(reference::apply(op, moving, fixed));
        along_second.push_back(reference::apply(op, fixed, moving));
      }
      monotonic = monotonic && is_monotonic(along_first) && is_monotonic(along_second);
    }
    INFO(traits(op).name);
    CHECK(traits(op).monotonic == monotonic);
  }
}

TEST_CASE("a rounding steps where its row says, and nowhere else") {
  for (const Operator op : kAllOperators) {
    INFO(traits(op).name);
    const auto near = [](double a, double, double y) { return is_whole(y) && std::abs(y - a) < 1; };
    REQUIRE(is_rounding(op) == always(op, near));
    if (!is_rounding(op)) continue;
    for (const double whole : {-1e9, -3.0, -2.0, 1.0, 2.0, 1e9}) {
      const double step = whole + traits(op).step_offset.value_or(0);
      const double above = reference::apply(op, std::nextafter(step, HUGE_VAL), 0);
      CHECK(above == reference::apply(op, std::nextafter(step, -HUGE_VAL), 0) + 1);
      CHECK(above == reference::apply(op, std::nextafter(step + 1, -HUGE_VAL), 0));
    }
  }
}

TEST_CASE("a function of one operand names its domain if it has gaps") {
  for (const Operator op : kAllOperators) {
    if (!is_unary(op)) continue;
    INFO(traits(op).name);
    const auto undefined = [&](double a) { return std::isnan(reference::apply(op, a, 0)); };
    CHECK(traits(op).domain.empty() == std::ranges::none_of(generated_operands(), undefined));
  }
}

TEST_CASE("a draw's row says what values it gives") {
  const auto source = make_reference_draws({});
  for (const Draw draw : kAllDraws) {
    const DrawTraits& row = traits(draw);
    INFO(row.name);
    std::vector<double> values(10'000);
    for (double& value : values) value = source->draw({.draw = draw}, row.arity == 1 ? 0.5 : 2, 3);
    const auto [least, greatest] = std::ranges::minmax(values);
    CHECK(row.continuous() == std::ranges::none_of(values, is_whole));
    CHECK(row.continuous() != std::ranges::all_of(values, is_whole));
    CHECK((row.values == DrawTraits::kBool) == (least == 0 && greatest == 1));
    CHECK((row.values == DrawTraits::kWhole) != can_draw(draw, 0.5, 3));
    CHECK(row.bounded == (least >= 0 && greatest <= 2 * 3));
    CHECK(static_cast<std::size_t>(std::ranges::count(row.parameters, ',')) == row.arity - 1);
  }
}

}  // namespace truehit::test
