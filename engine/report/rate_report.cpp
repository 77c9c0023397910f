// The answer of `rate`.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "engine/commands/run/result_file/write.h"
#include "engine/report/reports.h"
#include "engine/text/json_writer.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

std::string joined_amounts(double a, std::string_view word, double b) {
  return fmt::format("{} {} {}", rounded_text(a), word, rounded_text(b));
}

// Enough digits that a chance near 1 does not read as 1.
int digits_for(double chance) {
  return chance < 1 ? 6 - static_cast<int>(std::log10(1 - chance)) : 1;
}

std::string percentage_of(double chance) {
  return rounded_text(100 * chance, digits_for(chance)) + '%';
}

std::string fraction_of(const RateResult& result) {
  const double ways = result.ways_for + result.ways_against;
  if (ways != std::floor(ways))
    return "1 in " + rounded_text(1 / result.chance, digits_for(result.chance));
  std::string whole = joined_amounts(result.ways_for, "in", ways);
  if (result.ways_for <= 1) return whole;
  return whole + ", or 1 in " + rounded_text(1 / result.chance, digits_for(result.chance));
}

}  // namespace

Document document_of(const RateResult& result, const ReportOptions& /*options*/) {
  Table table{{{"form"}, {"value"}}};
  const auto add = [&](std::string form, std::string text, std::optional<double> value = {}) {
    table.rows.push_back({{std::move(form)}, {std::move(text), value}});
  };
  add("percentage", percentage_of(result.chance));
  add("decimal", rounded_text(result.chance, digits_for(result.chance)), result.chance);
  add("fraction", fraction_of(result));
  add("odds for", joined_amounts(result.ways_for, "to", result.ways_against));
  add("odds against", joined_amounts(result.ways_against, "to", result.ways_for) + " against");
  if (const std::optional<CountEvidence>& count = result.count) {
    const double width = count->interval.high - count->interval.low;
    const int decimals = std::max(2, -static_cast<int>(std::log10(width)));
    add("count", count_text(count->hits) + " of " + count_text(count->tries));
    add(plain_percent_text(count->confidence) + " interval",
        percent_text(count->interval.low, decimals) + " to " +
            percent_text(count->interval.high, decimals));
    add("to halve it",
        fmt::format("{} more {}, {} in all", count_text(count->more_tries),
                    count->more_tries == 1 ? "try" : "tries",
                    count_text(count->tries + count->more_tries)),
        static_cast<double>(count->more_tries));
  }
  return {.title = "A chance of " + percentage_of(result.chance), .blocks = {std::move(table)}};
}

void write_json(std::ostream& out, const RateResult& result, const ReportOptions& /*options*/) {
  JsonWriter json(out);
  json.open_object().field("format", kJsonFormat).field("rate", result.chance);
  json.field("percent", 100 * result.chance).field("one_in", 1 / result.chance);
  json.key("odds_for").values(std::array{result.ways_for, result.ways_against});
  json.key("odds_against").values(std::array{result.ways_against, result.ways_for});
  if (const std::optional<CountEvidence>& count = result.count) {
    json.field("hits", count->hits).field("tries", count->tries);
    json.field("confidence", count->confidence);
    json.key("interval").values(std::array{count->interval.low, count->interval.high});
    json.field("more_tries", count->more_tries);
  }
  json.close_object().finish();
}

}  // namespace truehit
