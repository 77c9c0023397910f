#include "engine/report/diff/change_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/commands/names.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit::diffing {

std::string figure_name(const Move& move) {
  switch (move.kind) {
    case Move::Kind::kShare: return move.output + " = " + move.choice;
    case Move::Kind::kFormula: return "formula of " + move.output;
    case Move::Kind::kDistribution: return move.output + " <= " + rounded_text(move.at);
    case Move::Kind::kDeviation: return "sd of " + move.output;
    case Move::Kind::kGiven: return "given of " + move.output;
    case Move::Kind::kRate:
    case Move::Kind::kMean: break;
  }
  return move.output;
}

std::array<std::string, 3> move_text(const Move& move) {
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

std::string status_text(const StatusChange& status) {
  const std::string output = "the output " + backticked(status.output);
  switch (status.kind) {
    case StatusChange::Kind::kError: return "now ends in an error: " + status.detail;
    case StatusChange::Kind::kCutOff:
      return "a loop's limit cuts trials off, which can hide a change; raise it";
    case StatusChange::Kind::kCutOffRemains:
      return "a loop's limit cuts trials off, but its rule and inputs are the same";
    case StatusChange::Kind::kErrorRemains: return "still ends in an error: " + status.detail;
    case StatusChange::Kind::kOutputRemoved: return output + " is gone";
    case StatusChange::Kind::kKindChanged: return output + " changed from " + status.detail;
    case StatusChange::Kind::kValueLost: return output + " has no value now; roll it or solve it";
    case StatusChange::Kind::kOutputAdded: return output + " is new";
    case StatusChange::Kind::kErrorGone: break;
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
  return fmt::to_string(fmt::join(parts, "; "));
}

}  // namespace truehit::diffing
