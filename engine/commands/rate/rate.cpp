#include "engine/commands/rate/rate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "engine/scenario/scenario.h"
#include "engine/stats/binomial.h"
#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

enum class Wording : std::uint8_t { kCount, kOneIn, kOdds };

constexpr auto kJoiners = std::to_array<std::pair<std::string_view, Wording>>({
    {"/", Wording::kCount},
    {"out of", Wording::kCount},
    {"of", Wording::kCount},
    {"in", Wording::kOneIn},
    {"to", Wording::kOdds},
    {":", Wording::kOdds},
});

[[noreturn]] void refuse_rate(std::string_view text, std::string_view reason) {
  throw InputError(fmt::format("{} is not a rate: {}.", backticked(text), reason),
                   "Write a count (6/10), a percentage (25%), a decimal (0.25), a fraction (1 in "
                   "4) or odds (1 to 3, or 3 to 1 against).");
}

bool drop_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text = trimmed(text.substr(0, text.size() - suffix.size()));
  return true;
}

// Commas are read only between thousands, so that "0,25" is never taken for 25.
std::optional<double> read_amount(std::string_view text) {
  std::string plain(trimmed(text));
  std::erase(plain, ',');
  const std::optional<std::uint64_t> count = parse_count(plain);
  return parse_number(count && count_text(*count) == trimmed(text) ? plain : text);
}

RateResult from_ways(double ways_for, double ways_against, double chance) {
  constexpr int kLargestTerm = 10'000;
  const double smaller = std::min(ways_for, ways_against);
  if (smaller == 0) return {chance, ways_for > 0 ? 1.0 : 0.0, ways_against > 0 ? 1.0 : 0.0};
  const double ratio = std::max(ways_for, ways_against) / smaller;
  std::pair<double, double> terms{1, ratio};
  for (int small = 1; small == 1 || small * ratio <= kLargestTerm; ++small) {
    const double large = std::round(small * ratio);
    if (std::abs(small * ratio - large) > 1e-12 * large) continue;
    terms = {small, large};
    break;
  }
  if (ways_for > ways_against) std::swap(terms.first, terms.second);
  return {chance, terms.first, terms.second};
}

CountEvidence weigh_count(std::uint64_t hits, std::uint64_t tries, double confidence) {
  const double share =
      static_cast<double>(std::min(hits, tries - hits)) / static_cast<double>(tries);
  const auto width = [&](std::uint64_t n) {
    const auto rarer = static_cast<std::uint64_t>(std::round(share * static_cast<double>(n)));
    const Interval interval = binomial_interval(rarer, n, 1 - confidence);
    return interval.high - interval.low;
  };
  const double wanted = width(tries) / 2;
  std::uint64_t too_few = tries;
  std::uint64_t enough = 2 * tries;
  for (; width(enough) > wanted; enough *= 2) too_few = enough;
  while (enough - too_few > 1) {
    const std::uint64_t middle = std::midpoint(too_few, enough);
    (width(middle) > wanted ? too_few : enough) = middle;
  }
  return {hits, tries, confidence, binomial_interval(hits, tries, 1 - confidence), enough - tries};
}

RateResult from_pair(std::string_view text, Wording wording, double a, double b,
                     double confidence) {
  constexpr auto kLargest = static_cast<double>(kMaxTrials);
  if (a < 0 || b < 0) refuse_rate(text, "neither number can be negative");
  if (a > kLargest || b > kLargest) refuse_rate(text, "the limit for each number is 1e15");
  if (wording == Wording::kOdds) {
    if (a + b == 0) refuse_rate(text, "odds need a number above 0");
    return from_ways(a, b, a / (a + b));
  }
  if (b == 0) refuse_rate(text, "the second number must be above 0");
  if (a > b) refuse_rate(text, "the first number cannot be more than the second");
  RateResult found = from_ways(a, b - a, a / b);
  if (wording != Wording::kCount) return found;
  if (a != std::floor(a) || b != std::floor(b)) refuse_rate(text, "a count is of whole numbers");
  found.count =
      weigh_count(static_cast<std::uint64_t>(a), static_cast<std::uint64_t>(b), confidence);
  return found;
}

}  // namespace

RateResult rate(const RateRequest& request, const Settings& settings, const Control& /*control*/) {
  settings.check();
  const std::string_view text = request.text;
  const std::string lower = lowered(trimmed(text));
  std::string_view rest = lower;
  const bool against = drop_suffix(rest, "against");
  const bool sided = against || drop_suffix(rest, "for") || drop_suffix(rest, "on") ||
                     drop_suffix(rest, "in favour") || drop_suffix(rest, "in favor");
  for (const auto& [joiner, wording] : kJoiners) {
    const std::size_t at = rest.find(joiner);
    if (at == std::string_view::npos) continue;
    const std::optional<double> a = read_amount(rest.substr(0, at));
    const std::optional<double> b = read_amount(rest.substr(at + joiner.size()));
    if (!a || !b || rest.find('%') != std::string_view::npos) {
      refuse_rate(text, "expected a plain number on each side of " + backticked(joiner));
    }
    if (sided && wording != Wording::kOdds) refuse_rate(text, "only odds are for or against");
    return from_pair(text, wording, against ? *b : *a, against ? *a : *b, settings.confidence);
  }
  const std::optional<double> chance = parse_number(lower);
  if (!chance) refuse_rate(text, "it has none of the known forms");
  if (*chance < 0 || *chance > 1) {
    refuse_rate(text, "a chance is from 0 to 1, or from 0% to 100% with the sign");
  }
  // Near 1, the error in the last bit would be a large part of 1 - chance. Counting in the
  // fifteenth decimal gives back the digits that were typed.
  constexpr double kParts = 1e15;
  const double parts = std::round(*chance * kParts);
  if (*chance > 0.5 && parts < kParts) return from_ways(parts, kParts - parts, *chance);
  return from_ways(*chance, 1 - *chance, *chance);
}

}  // namespace truehit
