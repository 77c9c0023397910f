#include "tests/support/expression_generator.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/text/numbers.h"

namespace truehit::test {
namespace {

double magnitude(const Term& term) {
  return std::max(std::abs(term.low), std::abs(term.high));
}

Term combined(const Term& a, std::string_view op, const Term& b) {
  const auto apply = [&](double x, double y) {
    return op == "+" ? x + y : op == "-" ? x - y : op == "*" ? x * y : x / y;
  };
  const auto [low, high] = std::minmax(
      {apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)});
  return {cat({"(", a.text, " ", op, " ", b.text, ")"}), low, high, a.whole && b.whole && op != "/",
          a.sure && b.sure};
}

}  // namespace

Term exactly(double value) {
  return {number_text(value), value, value, value == std::floor(value)};
}

Term either(std::string text, const Term& a, const Term& b) {
  return {std::move(text), std::min(a.low, b.low), std::max(a.high, b.high), a.whole && b.whole,
          a.sure && b.sure};
}

std::string cat(std::initializer_list<std::string_view> parts) {
  std::string text;
  for (const std::string_view part : parts) text += part;
  return text;
}

int ExpressionGenerator::between(int low, int high) {
  return low + static_cast<int>(random_() % static_cast<std::uint64_t>(high - low + 1));
}

std::string ExpressionGenerator::fresh_name(std::string_view stem) {
  return cat({stem, std::to_string(++names_)});
}

bool ExpressionGenerator::afford(double outcomes) {
  if (!enumerable_) return true;
  const double more = paths * std::pow(outcomes, passes);
  if (more > kMaxEnumerablePaths) return false;
  paths = more;
  return true;
}

Term ExpressionGenerator::confined(const Term& term, double low, double high, bool whole) {
  Term result = term;
  if (whole && !term.whole) {
    result = {cat({"floor(", term.text, ")"}), std::floor(term.low), std::floor(term.high), true,
              term.sure};
  }
  if (result.sure && result.low >= low && result.high <= high) return result;
  const bool overlaps = result.low < high && result.high > low && magnitude(result) < 4 * high;
  const std::string text =
      overlaps || !result.whole
          ? cat({"clamp(", result.text, ", ", number_text(low), ", ", number_text(high), ")"})
          : cat({"(mod(", result.text, ", ", number_text(high - low + 1), ") + ", number_text(low),
                 ")"});
  return {text, low, high, result.whole};
}

Term ExpressionGenerator::whole_between(int low, int high, int depth) {
  if (one_in(2)) return exactly(between(low, high));
  return confined(number(depth - 1), low, high, true);
}

Term ExpressionGenerator::constant() {
  if (one_in(12)) return {"37.5%", 0.375, 0.375, false};
  if (one_in(4)) return exactly(between(-25, 40) / 10.0);
  return exactly(between(-4, 12));
}

// Mostly not the first two, which are inputs and so the same in every trial.
Term ExpressionGenerator::name() {
  const int last = static_cast<int>(scope.numbers.size()) - 1;
  return scope.numbers[between(last < 2 || one_in(6) ? 0 : 2, last)];
}

Term ExpressionGenerator::number(int depth) {
  if (depth <= 0) return one_in(6) ? constant() : name();
  if (one_in(pooled_ ? 2 : 6)) return list_read(depth);
  switch (between(0, 15)) {
    case 0:
    case 1: return draw(depth);
    case 2:
    case 3: return function_of_one(depth);
    case 4: return function_of_more(depth);
    case 5: return guarded(depth);
    case 6:
    case 7: return selection(depth);
    case 8: return call(depth);
    case 9: return sum(depth);
    case 10: return wide(depth);
    case 11: return {cat({"(", condition(depth - 1), " + 0)"}), 0, 1};
    case 12: return name();
    default: return arithmetic(depth);
  }
}

Term ExpressionGenerator::draw(int depth) {
  if (!enumerable_ && one_in(3)) return continuous_draw(depth);
  if (!enumerable_ && one_in(12)) {
    const Term sides = whole_between(2, 10, depth);
    return {cat({"explode(", sides.text, ")"}), 1, 2 * sides.high, true, false};
  }
  if (one_in(4)) {
    const Term n = whole_between(one_in(3) ? 0 : 1, enumerable_ ? 2 : 5, depth);
    const Term sides = whole_between(one_in(3) ? 1 : 2, enumerable_ ? 3 : 20, depth);
    if (!afford(std::pow(sides.high, n.high))) return name();
    return {cat({"dice(", n.text, ", ", sides.text, ")"}), n.low, n.high * sides.high};
  }
  Term low = whole_between(-2, 0, depth);
  Term high = whole_between(1, enumerable_ ? 3 : 30, depth);
  if (!enumerable_ && one_in(4)) {
    high = exactly(pick<double>({255, 256, 32767, 65535, 65536, 0x1p31, 0x1p32, 1e12, 0x1p52}));
  } else if (one_in(5)) {
    const Term shift = exactly(pick<double>({-32768, 32766, 0x1p31 - 2, -0x1p31, 0x1p53 - 30}));
    low = combined(low, "+", shift);
    high = combined(high, "+", shift);
  }
  if (!afford(high.high - low.low + 1)) return name();
  return {cat({"randint(", low.text, ", ", high.text, ")"}), low.low, high.high};
}

Term ExpressionGenerator::continuous_draw(int depth) {
  const Term low = confined(number(depth - 1), -50, 10, false);
  const Term high = one_in(2) ? exactly(between(10, 30)) : confined(name(), 10, 60, false);
  if (one_in(3)) {
    const Term sd = whole_between(one_in(4) ? 0 : 1, 5, depth);
    return {cat({"normal(", low.text, ", ", sd.text, ")"}), low.low - sd.high, low.high + sd.high,
            false, false};
  }
  return {cat({"uniform(", low.text, ", ", high.text, ")"}), low.low, high.high, false};
}

// Values that straddle the ends of 16-bit and 32-bit lanes, and of the whole numbers in a double.
Term ExpressionGenerator::wide(int depth) {
  const Term small = confined(number(depth - 1), -40, 40, true);
  const double edge = pick<double>({0x1p15, 0x1p15, 0x1p16, 0x1p31, 0x1p31, 0x1p32, 0x1p53});
  const double sign = one_in(3) ? -1 : 1;
  if (one_in(2)) return combined(small, "*", exactly(sign * edge / 4));
  return combined(small, "+", exactly(sign * edge - std::floor((small.low + small.high) / 2)));
}

Term ExpressionGenerator::arithmetic(int depth) {
  const Term a = number(depth - 1);
  const auto op = pick<std::string_view>({"+", "+", "-", "-", "*", "/"});
  if (op == "/") {
    return combined(
        a, op, one_in(2) ? exactly(pick<double>({2, 3, -4, 10, 0.3})) : whole_between(1, 7, depth));
  }
  const Term b = number(depth - 1);
  return combined(a, magnitude(a) * magnitude(b) > 1e19 && op == "*" ? "-" : op, b);
}

Term ExpressionGenerator::function_of_one(int depth) {
  Term x = number(depth - 1);
  const auto of = [&](std::string_view function) { return cat({function, "(", x.text, ")"}); };
  switch (between(0, 10)) {
    case 0: return {of("-"), -x.high, -x.low, x.whole, x.sure};
    case 1: return {of("abs"), std::max({0.0, x.low, -x.high}), magnitude(x), x.whole, x.sure};
    case 2: return {cat({"sqrt(", of("abs"), ")"}), 0, std::sqrt(magnitude(x)), false, false};
    case 3: return {cat({"log(1 + ", of("abs"), ")"}), 0, std::log1p(magnitude(x)), false, false};
    case 4: x = confined(x, -3, 3, false); return {of("exp"), 0, 21, false};
    case 5: return {cat({"erf(", x.text, " / 4)"}), -1, 1, false};
    case 6:
      if (magnitude(x) > 1e25) return x;
      x = combined(x, "/", exactly(3));
      return {of("f32"), x.low, x.high, false, false};
    default:
      if (x.whole) x = combined(x, "/", exactly(pick<double>({2, 2, 3, -4})));
      return {
          of(pick<std::string_view>({"floor", "floor", "ceil", "trunc", "round", "round_even"})),
          std::floor(x.low), std::ceil(x.high), true, x.sure};
  }
}

Term ExpressionGenerator::function_of_more(int depth) {
  const Term x = number(depth - 1);
  if (one_in(4)) {
    const Term base = confined(x, -6, 6, false);
    return {cat({"pow(", base.text, ", ", whole_between(0, 3, depth).text, ")"}), -20, 40, false,
            false};
  }
  if (one_in(3)) {
    const Term divisor =
        one_in(2) ? exactly(pick<double>({2, 3, -3, 7, 256, 2.5})) : whole_between(1, 9, depth);
    return either(cat({"mod(", x.text, ", ", divisor.text, ")"}), {"", 0, 0, x.whole}, divisor);
  }
  Term others = number(depth - 1);
  if (one_in(4)) {
    const Term third = name();
    others = either(cat({others.text, ", ", third.text}), others, third);
  }
  return either(cat({one_in(2) ? "min(" : "max(", x.text, ", ", others.text, ")"}), x, others);
}

// A fault that a condition keeps every trial away from.
Term ExpressionGenerator::guarded(int depth) {
  const Term x = name();
  Term other = number(depth - 1);
  const auto guard = [&](std::string_view test, const Term& risky) {
    return either(cat({"(if ", test, " then ", risky.text, " else ", other.text, ")"}), risky,
                  other);
  };
  switch (between(0, 4)) {
    case 0:
      return guard(cat({"abs(", x.text, ") > 0.01"}),
                   {cat({"12 / ", x.text}), -6, 6, false, false});
    case 1: return guard(cat({x.text, " >= 0"}), {cat({"sqrt(", x.text, ")"}), 0, 3, false, false});
    case 2:
      if (!afford(3)) return other;
      return guard(cat({x.text, " in [1, 2, 3]"}), {cat({"randint(1, ", x.text, ")"}), 1, 3});
    case 3: return guard("never", {pick<std::string>({"1 / 0", "randint(2, 1)", "log(-1)"}), 0, 0});
    default: return guard(cat({x.text, " != ", x.text}), {"dice(1.5, 6)", other.low, other.low});
  }
}

Term ExpressionGenerator::selection(int depth) {
  const Term a = number(depth - 1);
  const Term b = one_in(2) ? constant() : number(depth - 1);
  if (one_in(2)) {
    return either(cat({"(if ", condition(depth - 1), " then ", a.text, " else ", b.text, ")"}), a,
                  b);
  }
  if (one_in(2)) {
    return either(cat({"match ", choice(depth - 1), " {\n\"red\", \"blue\" => ", a.text,
                       "\n\"green\" => ", b.text, "\n}"}),
                  a, b);
  }
  const Term c = constant();
  const Term subject = confined(number(depth - 1), -3, 8, one_in(2));
  return either(cat({"match ", subject.text, " {\n-1, 2..4 => ", a.text, "\n..0 => ", c.text,
                     one_in(2) ? "\nelse => " : "\n0.. => ", b.text, "\n}"}),
                either("", a, c), b);
}

Term ExpressionGenerator::call(int depth) {
  if (functions.empty()) return arithmetic(depth);
  GeneratedFunction function = pick(functions);
  if (!afford(function.paths)) return name();
  function.result.text +=
      cat({"(", confined(number(depth - 1), -kArgument, kArgument, true).text, ", ",
           confined(number(depth - 1), -kArgument, kArgument, true).text, ")"});
  return function.result;
}

Term ExpressionGenerator::walked_list(int depth) {
  const ListTerm source = one_in(2) ? range(depth) : list(depth - 1);
  Term element = source.element;
  element.text = fresh_name("i");
  scope.numbers.push_back(element);
  passes *= std::max(1, source.longest);
  return {cat({element.text, " in ", source.text}), 0, static_cast<double>(source.longest)};
}

Term ExpressionGenerator::sum(int depth) {
  const double passes_before = passes;
  const Term list = walked_list(depth);
  const Term term = number(depth - 1);
  scope.numbers.pop_back();
  passes = passes_before;
  return {cat({"sum(", term.text, " for ", list.text, ")"}), std::min(0.0, term.low * list.high),
          std::max(0.0, term.high * list.high), term.whole, false};
}

std::string ExpressionGenerator::any(int depth) {
  const double passes_before = passes;
  const Term list = walked_list(depth);
  const std::string test = condition(depth - 1);
  scope.numbers.pop_back();
  passes = passes_before;
  return cat({"any(", test, " for ", list.text, ")"});
}

std::string ExpressionGenerator::comparison(int depth) {
  const Term x = number(depth);
  const double middle = x.low + (x.high - x.low) * between(3, 7) / 10;
  const Term threshold = exactly(x.whole || one_in(2) ? std::round(middle) : middle);
  if (one_in(8)) return cat({"(", x.text, " in ", number_text(x.low), "..", threshold.text, ")"});
  if (x.whole && x.high - x.low < 12 && one_in(3)) {
    if (one_in(3)) return cat({"(", x.text, " in [", threshold.text, ", ", name().text, "])"});
    return cat({"(", x.text, one_in(2) ? " == " : " != ", threshold.text, ")"});
  }
  return cat({"(", x.text, pick<std::string_view>({" < ", " <= ", " > ", " >= "}),
              one_in(4) ? number(depth - 1).text : threshold.text, ")"});
}

std::string ExpressionGenerator::condition(int depth) {
  if (depth > 0 && one_in(pooled_ ? 2 : 8)) return list_condition(depth);
  switch (between(depth > 0 ? 0 : 5, 13)) {
    case 0: return cat({"(", condition(depth - 1), " and ", condition(depth - 1), ")"});
    case 1: return cat({"(", condition(depth - 1), " or ", condition(depth - 1), ")"});
    case 2: return cat({"(not ", condition(depth - 1), ")"});
    case 3: return any(depth);
    case 4: {
      const std::string x = name().text;
      return one_in(2) ? cat({"(", x, " > 0 and log(", x, ") < 1)"})
                       : cat({"(", x, " == 0 or mod(12, ", x, ") == 0)"});
    }
    case 5:
      if (depth <= 0 && scope.choices.size() == 1) return comparison(depth);
      return cat({"(", choice(depth - 1),
                  pick<std::string_view>({R"( == "red"))", R"( != "green"))",
                                          R"( in ["blue", "green"]))", " == colour)"})});
    case 6: return scope.bools.empty() ? comparison(depth) : pick(scope.bools);
    case 7:
    case 8:
      if (!afford(2)) return comparison(depth);
      if (one_in(2)) return cat({"chance(", std::to_string(between(5, 95)), "%)"});
      return cat({"chance(", confined(number(depth - 1), -1, 9, false).text, " / 8)"});
    default: return comparison(depth);
  }
}

std::string ExpressionGenerator::choice(int depth) {
  if (depth < 0 || (scope.choices.size() > 1 && one_in(2))) return pick(scope.choices);
  if (one_in(6)) {
    const std::string_view colours = R"(["red", "green", "blue"])";
    if (one_in(2) && afford(3)) return cat({"pick(", colours, ")"});
    return cat({colours, "[", position(3, depth).text, "]"});
  }
  if (one_in(2)) {
    return cat({"(if ", condition(depth - 1), " then ",
                pick<std::string_view>({"\"red\"", "\"green\"", "\"blue\""}), " else ",
                choice(depth - 1), ")"});
  }
  return cat({"match mod(floor(", number(depth - 1).text,
              "), 3) {\n0 => \"red\"\n1 => \"green\"\n2 => \"blue\"\n}"});
}

}  // namespace truehit::test
