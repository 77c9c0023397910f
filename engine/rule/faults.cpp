#include "engine/rule/faults.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/rule/limits.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// The bytes of a long line that are shown.
constexpr std::size_t kShownBefore = 60;
constexpr std::size_t kShownInAll = 110;

std::size_t start_of_character(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && continues_character(text[offset])) --offset;
  return offset;
}

std::string shown(std::string_view text) {
  std::string spaced;
  for (const char c : text) spaced.append(c == '\t' ? 2 : 1, c == '\t' ? ' ' : c);
  return printable(spaced);
}

constexpr auto kLongestLoop = static_cast<double>(kMaxLoopLimit);

bool is_whole(double value) {
  return std::isfinite(value) && value == std::floor(value);
}

bool is_safe_whole(double value) {
  return is_whole(value) && std::abs(value) <= kMaxWhole;
}

std::string call_text(std::string_view name, std::size_t arity, double a, double b) {
  return fmt::format("{}({}{})", name, number_text(a), arity == 1 ? "" : ", " + number_text(b));
}

std::string operation_text(Operator op, double a, double b) {
  const std::string_view name = traits(op).name;
  if (is_unary(op) || is_function(op)) return call_text(name, traits(op).arity, a, b);
  return fmt::format("{} {} {}", number_text(a), name, number_text(b));
}

std::string why_not_finite(Operator op, double a, double b) {
  if (!traits(op).domain.empty()) return fmt::format("needs {}", traits(op).domain);
  if ((op == Operator::kDivide || op == Operator::kMod) && b == 0) return "divides by zero";
  if (op == Operator::kPow && a == 0) return "divides by zero";
  if (op == Operator::kPow && a < 0 && !is_whole(b)) return "is not a real number";
  return "is too large to hold";
}

constexpr const char* kNeedsWhole = "needs whole numbers.";
constexpr const char* kRoundIt = "Round with `floor`.";
constexpr const char* kPastWhole = "is past the limit of 2^53 on whole numbers.";
constexpr const char* kEmptyRange = "draws from an empty range. The low end comes first.";
constexpr const char* kTooLarge = "can give numbers too large to hold.";
constexpr const char* kShorten = "Shorten the loops, or name a repeated call with `let`.";

// For operands that are whole where they must be, and that can_draw() refuses.
std::string why_no_draw(Draw draw, double a, double b) {
  switch (draw) {
    case Draw::kChance: break;
    case Draw::kRandint: return a > b ? kEmptyRange : kPastWhole;
    case Draw::kDice:
      if (a < 0) return "needs a number of dice that is not negative.";
      if (b < 1) return "needs dice with at least one side.";
      if (a > kLongestLoop) return fmt::format("is past the limit of {} dice.", kMaxLoopLimit);
      return kPastWhole;
    case Draw::kUniform: return a > b ? kEmptyRange : kTooLarge;
    case Draw::kNormal:
      return b < 0 ? "needs a standard deviation that is not negative." : kTooLarge;
  }
  return {};
}

}  // namespace

Place place_of(const Source& source, Position at) {
  const std::string_view text = source.text;
  const std::string_view above = text.substr(0, at.offset);
  const std::size_t line_start = above.rfind('\n') + 1;  // 0 if there is none
  std::string_view line = text.substr(line_start, text.find('\n', line_start) - line_start);
  if (line.ends_with('\r')) line.remove_suffix(1);

  const std::size_t start = std::min(above.size() - line_start, line.size());
  const std::size_t first = line.size() <= kShownInAll
                                ? 0
                                : start_of_character(line, start - std::min(start, kShownBefore));
  const std::size_t last =
      std::max(start, start_of_character(line, std::min(line.size(), first + kShownInAll)));
  const std::string before = (first > 0 ? "..." : "") + shown(line.substr(first, start - first));
  const std::string_view rest = line.substr(start, last - start);
  const std::size_t marked = display_width(shown(rest.substr(0, at.length)));

  const auto [line_number, column] = line_and_column(text, line_start + start);
  return {.file = source.name,
          .line = line_number,
          .column = column,
          .length = character_count(text.substr(above.size(), at.length)),
          .excerpt =
              fmt::format("  {}{}{}\n  {}^{}", before, shown(rest), last < line.size() ? "..." : "",
                          std::string(display_width(before), ' '),
                          std::string(std::max<std::size_t>(marked, 1) - 1, '~'))};
}

Place place_of(const Rule& rule, Position at) {
  return place_of(rule.sources.at(at.source), at);
}

bool can_draw(Draw draw, double a, double b) {
  switch (draw) {
    case Draw::kChance: return true;
    case Draw::kRandint: return is_safe_whole(a) && is_safe_whole(b) && a <= b && b - a < kMaxWhole;
    case Draw::kDice:
      // In integers, since the product as a double could round down to the limit.
      return is_whole(a) && is_safe_whole(b) && a >= 0 && a <= kLongestLoop && b >= 1 &&
             static_cast<std::int64_t>(b) <=
                 static_cast<std::int64_t>(kMaxWhole) / static_cast<std::int64_t>(std::max(a, 1.0));
    case Draw::kUniform: return a <= b && std::isfinite(b - a);
    case Draw::kNormal: return b >= 0 && std::isfinite(std::abs(a) + 40 * b);
  }
  return false;
}

bool can_walk(double low, double high) {
  return is_safe_whole(low) && is_safe_whole(high) && high - low < kLongestLoop;
}

bool fits(const ScalarType& type, double value) {
  switch (type.kind) {
    case ScalarType::Kind::kBool: return value == 0 || value == 1;
    case ScalarType::Kind::kInt: return is_whole(value) && type.bounds.contains(value);
    case ScalarType::Kind::kReal: return std::isfinite(value) && type.bounds.contains(value);
    case ScalarType::Kind::kChoice:
      return std::ranges::any_of(type.choices, [&](Symbol choice) { return choice == value; });
  }
  return false;
}

std::string type_text(const Rule& rule, const ScalarType& type) {
  if (type.kind == ScalarType::Kind::kBool) return "bool";
  if (type.kind == ScalarType::Kind::kChoice) {
    return fmt::format("\"{}\"", fmt::join(choice_names(rule, type.choices), "\" | \""));
  }
  std::string text = type.kind == ScalarType::Kind::kInt ? "int" : "real";
  if (type.bounds == Interval{}) return text;
  return text + ' ' + range_text(type.bounds.low, type.bounds.high);
}

TrialError not_finite_error(const Rule& rule, Position at, Operator op, double a, double b) {
  return {place_of(rule, at),
          fmt::format("{} {}.", operation_text(op, a, b), why_not_finite(op, a, b))};
}

TrialError bad_draw_error(const Rule& rule, Position at, Draw draw, double a, double b) {
  const std::string call = call_text(traits(draw).name, traits(draw).arity, a, b) + ' ';
  if (traits(draw).values == DrawTraits::kWhole && !(is_whole(a) && is_whole(b))) {
    return {place_of(rule, at), call + kNeedsWhole, kRoundIt};
  }
  return {place_of(rule, at), call + why_no_draw(draw, a, b)};
}

TrialError bad_range_error(const Rule& rule, Position at, double low, double high) {
  const Place place = place_of(rule, at);
  const std::string range = fmt::format("the range {}..{} ", number_text(low), number_text(high));
  if (!is_whole(low) || !is_whole(high)) return {place, range + kNeedsWhole, kRoundIt};
  if (!is_safe_whole(low) || !is_safe_whole(high)) return {place, range + kPastWhole};
  return {place, fmt::format("{}is past the limit of {} elements.", range, kMaxLoopLimit)};
}

TrialError no_arm_error(const Rule& rule, Position at, double value) {
  return {place_of(rule, at), fmt::format("this match has no arm for {}.", number_text(value)),
          "Add one, or `else => ...`."};
}

InputError missing_input_error(const Rule& rule, Position read_at, const Input& input) {
  std::string help = input.help;
  std::ranges::replace(help, '\n', ' ');
  if (!help.empty()) help = fmt::format("{}: {}\n", input.name, printable(help));
  return {place_of(rule, read_at),
          fmt::format("this case needs the input `{}` ({}), which has no default.", input.name,
                      input.is_list() ? "a list" : type_text(rule, input.type)),
          help + "Set it with " + setting("set", input.name + "=VALUE") +
              ", or in the scenario's \"inputs\"."};
}

InputError bad_default_error(const Rule& rule, const Input& input, double value) {
  const std::string given =
      input.type.kind == ScalarType::Kind::kChoice
          ? fmt::format("\"{}\"", rule.symbols.at(static_cast<std::size_t>(value)))
          : number_text(value);
  return {place_of(rule, input.default_value ? input.default_value->value.at : input.at),
          fmt::format("the default of `{}` comes to {}, which is outside its type, {}.", input.name,
                      given, type_text(rule, input.type)),
          "Set the input, or change its default."};
}

InputError unmet_requirement_error(const Rule& rule, const Statement& requirement) {
  return {place_of(rule, requirement.at), requirement.text};
}

InputError too_many_operations_error(const Rule& rule, Position at) {
  return {place_of(rule, at),
          fmt::format(
              "a trial is past the limit of {} operations, once calls and loops are written out.",
              kMaxOperations),
          kShorten};
}

TrialError endless_loop_error(const Rule& rule, Position loop, std::uint64_t passes) {
  return {place_of(rule, loop),
          fmt::format("this loop had not ended after {} passes, when its trial went past the limit "
                      "of {} steps.",
                      count_text(passes), kMaxWalkSteps),
          "If it may never end, give the `while` a `limit`. If it is only long, set " +
              setting("trials") + " to 0 for the exact values alone."};
}

InputError too_many_steps_error(const Rule& rule, Position at) {
  return {place_of(rule, at),
          fmt::format("working this out is past the limit of {} steps.", kMaxWalkSteps), kShorten};
}

}  // namespace truehit
