#include "engine/report/rate_report.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "engine/commands/run/result_file/write.h"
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

std::string fraction_of(const Rate& rate) {
  const double ways = rate.ways_for + rate.ways_against;
  if (ways != std::floor(ways))
    return "1 in " + rounded_text(1 / rate.chance, digits_for(rate.chance));
  std::string whole = joined_amounts(rate.ways_for, "in", ways);
  if (rate.ways_for <= 1) return whole;
  return whole + ", or 1 in " + rounded_text(1 / rate.chance, digits_for(rate.chance));
}

}  // namespace

Document rate_document(const Rate& rate) {
  Table table{{{"form"}, {"value"}}};
  const auto add = [&](std::string form, std::string text, std::optional<double> value = {}) {
    table.rows.push_back({{std::move(form)}, {std::move(text), value}});
  };
  add("percentage", percentage_of(rate.chance));
  add("decimal", rounded_text(rate.chance, digits_for(rate.chance)), rate.chance);
  add("fraction", fraction_of(rate));
  add("odds for", joined_amounts(rate.ways_for, "to", rate.ways_against));
  add("odds against", joined_amounts(rate.ways_against, "to", rate.ways_for) + " against");
  if (const std::optional<CountEvidence>& count = rate.count) {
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
  return {.title = "A chance of " + percentage_of(rate.chance), .blocks = {std::move(table)}};
}

void write_rate_json(std::ostream& out, const Rate& rate) {
  JsonWriter json(out);
  json.open_object().field("format", kJsonFormat).field("rate", rate.chance);
  json.field("percent", 100 * rate.chance).field("one_in", 1 / rate.chance);
  json.key("odds_for").values(std::array{rate.ways_for, rate.ways_against});
  json.key("odds_against").values(std::array{rate.ways_against, rate.ways_for});
  if (const std::optional<CountEvidence>& count = rate.count) {
    json.field("hits", count->hits).field("tries", count->tries);
    json.field("confidence", count->confidence);
    json.key("interval").values(std::array{count->interval.low, count->interval.high});
    json.field("more_tries", count->more_tries);
  }
  json.close_object().finish();
}

}  // namespace truehit
