#include "engine/report/diff/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/commands/names.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::diff {

std::string figure_name(const Move& move) {
  switch (move.what) {
    case Move::What::kShare: return move.output + " = " + move.choice;
    case Move::What::kFormula: return "formula of " + move.output;
    case Move::What::kDistribution: return move.output + " <= " + rounded_text(move.at);
    case Move::What::kDeviation: return "sd of " + move.output;
    case Move::What::kGiven: return "given of " + move.output;
    default: return move.output;
  }
}

MoveText move_text(const Move& move) {
  const double size = std::abs(move.change());
  const char* sign = move.change() > 0 ? "+" : "-";
  const auto places = [&](double scale, double least) {
    return static_cast<int>(
        std::clamp(std::ceil(std::log10(scale) - std::log10(size)) + 1, least, 15.0));
  };
  // A closed form may lie outside 0 to 1.
  const auto [low, high] = std::minmax(move.before.value, move.after.value);
  if (move.is_chance && low >= 0 && high <= 1) {
    const int decimals = places(0.01, 3);
    return {percent_text(move.before.value, decimals), percent_text(move.after.value, decimals),
            fmt::format("{}{:.{}f}%", sign, 100 * size, decimals)};
  }
  const int digits = places(std::max(-low, high), 6);
  return {rounded_text(move.before.value, digits), rounded_text(move.after.value, digits),
          sign + rounded_text(size, 4)};
}

std::string basis_text(const Move& move) {
  std::string text(name_of(move.before.basis));
  if (move.after.basis != move.before.basis) {
    text += fmt::format(" to {}", name_of(move.after.basis));
  }
  return move.approximate ? text + " ~" : text;
}

std::string event_text(const Event& event) {
  const std::string output = "the output " + backticked(event.output);
  switch (event.what) {
    case Event::What::kError: return "now ends in an error: " + event.detail;
    case Event::What::kCutOff: return "a loop's limit now cuts trials off";
    case Event::What::kOutputRemoved: return output + " is gone";
    case Event::What::kKindChanged: return output + " changed from " + event.detail;
    case Event::What::kValueLost: return output + " has no value now; roll it or solve it";
    case Event::What::kOutputAdded: return output + " is new";
    case Event::What::kErrorGone: break;
  }
  return "no longer ends in an error";
}

std::string inputs_text(const CaseChange& change) {
  std::vector<std::string> parts;
  parts.reserve(change.inputs.size());
  for (const InputChange& input : change.inputs) {
    parts.push_back(fmt::format("{}: {} -> {}", input.name, input.before.value_or("not set"),
                                input.after.value_or("not set")));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace truehit::diff
