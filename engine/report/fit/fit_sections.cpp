#include "engine/report/fit/fit_sections.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/report/figure_text.h"
#include "engine/text/number_format.h"

namespace truehit::report {
namespace {

// Three digits, and more where the interval is too narrow for three to show it.
std::string unknown_number_text(const FittedUnknown& unknown, double value) {
  const double ratio = std::abs(value) / (unknown.interval.high - unknown.interval.low);
  return rounded_text(value, 3 + static_cast<int>(std::log10(std::clamp(ratio / 2, 1.0, 1e9))));
}

std::string unknown_value_text(const FittedUnknown& unknown, const ScalarValue& value) {
  const auto* number = std::get_if<double>(&value);
  return number != nullptr ? unknown_number_text(unknown, *number) : value_text(value);
}

std::string ends_text(const FittedUnknown& unknown, Interval ends) {
  const auto text = [&](double end) { return unknown_number_text(unknown, end); };
  if (std::isinf(ends.low) && std::isinf(ends.high)) return "open at both ends";
  if (std::isinf(ends.high)) return text(ends.low) + " or more (open)";
  if (std::isinf(ends.low)) return text(ends.high) + " or less (open)";
  return text(ends.low) + " to " + text(ends.high);
}

std::vector<std::string> values_that_fit(const FittedUnknown& unknown) {
  std::vector<std::string> values;
  for (const ProfilePoint& point : unknown.profile) {
    if (point.fits) values.push_back(unknown_value_text(unknown, point.value));
  }
  return values;
}

std::string unknown_remark(const FittedUnknown& unknown) {
  if (!unknown.confounded_with.empty()) {
    return fmt::format("cannot be told apart from {}", fmt::join(unknown.confounded_with, ", "));
  }
  if (!unknown.value) return "no row depends on it";
  if (!unknown.is_number) return values_that_fit(unknown).size() > 1 ? "not separable" : "";
  if (!unknown.limiting_ends.empty()) {
    return fmt::format("your range stops the search at {}",
                       fmt::join(unknown.limiting_ends, " and "));
  }
  const std::optional<Interval>& top = unknown.flat_top;
  if (!top || unknown_number_text(unknown, top->low) == unknown_number_text(unknown, top->high))
    return "";
  return "equally good: " + ends_text(unknown, *top);
}

LineChart likelihood_chart(const FittedUnknown& unknown) {
  LineChart chart{.title = "Likelihood of " + unknown.name,
                  .x = {unknown.name},
                  .y = {"relative log-likelihood"},
                  .y_levels = {{"interval", -unknown.threshold}}};
  Series curve{"profile", unknown.is_number ? Series::Style::kLine : Series::Style::kPoints};
  // An open plateau is cut short, since it may be a million times as wide as the slope before it.
  Interval shown;
  if (unknown.flat_top && std::isfinite(unknown.interval.low) &&
      std::isinf(unknown.flat_top->high)) {
    shown.high = 3 * unknown.flat_top->low - 2 * unknown.interval.low;
  }
  if (unknown.flat_top && std::isfinite(unknown.interval.high) &&
      std::isinf(unknown.flat_top->low)) {
    shown.low = 3 * unknown.flat_top->high - 2 * unknown.interval.high;
  }
  for (const ProfilePoint& point : unknown.profile) {
    if (std::isinf(point.drop)) continue;
    if (!unknown.is_number) {
      curve.points.push_back({static_cast<double>(chart.x.names.size()), -point.drop});
      chart.x.names.push_back(unknown_value_text(unknown, point.value));
    } else if (point.drop <= 4 * unknown.threshold) {
      curve.points.push_back(
          {std::clamp(std::get<double>(point.value), shown.low, shown.high), -point.drop});
    }
  }
  if (unknown.is_number) chart.x_levels = {{"estimate", std::get<double>(*unknown.value)}};
  chart.series = {std::move(curve)};
  return chart;
}

std::string rival_verdict(const RivalFit& comparison) {
  if (!comparison.attempts_needed && !comparison.separable)
    return "not separable: the same for every row";
  const std::string side = comparison.advantage > 0 ? "worse" : "better";
  return comparison.separable
             ? side
             : "not separable" + (comparison.advantage == 0 ? "" : ", leans " + side);
}

}  // namespace

void add_unknowns(Document& document, const FitResult& result, Spelling spelling) {
  if (result.fit.unknowns.empty()) return;
  Table table{{{"unknown"},
               {"estimate", Align::kRight},
               {plain_percent_text(result.confidence) + " interval"},
               {"note"}}};
  for (const FittedUnknown& unknown : result.fit.unknowns) {
    table.rows.push_back(
        {{unknown.name},
         {unknown.value ? unknown_value_text(unknown, *unknown.value) : "none"},
         {unknown.is_number ? ends_text(unknown, unknown.interval)
                            : fmt::to_string(fmt::join(values_that_fit(unknown), ", "))},
         {.text = unknown_remark(unknown), .tone = Tone::kDoubtful}});
  }
  document.blocks.emplace_back(Heading{"Unknowns", "by maximum likelihood"});
  document.blocks.emplace_back(std::move(table));
  if (!result.fit.refusal.empty()) {
    document.blocks.emplace_back(
        Paragraph{"Values that the rule refuses were left out. The first:", Tone::kDoubtful});
    document.blocks.emplace_back(Listing{result.fit.refusal.spelled(spelling)});
  }
  for (const FittedUnknown& unknown : result.fit.unknowns) {
    if (unknown.value) document.blocks.emplace_back(Chart(likelihood_chart(unknown)));
  }
}

void add_rivals(Document& document, const FitResult& result) {
  if (result.against.empty()) return;
  Table table{{{"rival"},
               {"expected", Align::kRight},
               {"its tests"},
               {"lead", Align::kRight},
               {"attempts to tell", Align::kRight},
               {"verdict"}}};
  for (const RivalFit& comparison : result.against) {
    const HypothesisFit& rival = comparison.rival;
    const double expected = rival.events.front().total.expected;
    const double lead = 0 - comparison.advantage;
    const std::optional<double> needed = comparison.attempts_needed;
    table.rows.push_back(
        {{rival.name},
         result.is_rate ? Cell{fmt::format("{:.2f}", expected), expected} : Cell{},
         {.text = rival.refuted ? "refuted" : "pass",
          .tone = rival.refuted ? Tone::kBad : Tone::kPlain},
         std::isinf(lead) ? Cell{"decisive"} : Cell{fmt::format("{:+.2f}", lead), lead},
         needed ? Cell{rough_count_text(*needed), needed} : Cell{},
         {.text = rival_verdict(comparison),
          .tone = comparison.separable ? Tone::kStrong : Tone::kDoubtful}});
  }
  document.blocks.emplace_back(
      Heading{"Rivals", fmt::format("a lead of {:.1f} in log-likelihood, either way, settles it",
                                    -std::log(result.alpha))});
  document.blocks.emplace_back(std::move(table));
}

}  // namespace truehit::report
