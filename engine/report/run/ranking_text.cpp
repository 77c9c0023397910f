#include "engine/report/run/ranking_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/run/ranking.h"
#include "engine/report/figure_text.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

// How far `own` lies from `first`.
std::string distance_text(const Standing& first, const Standing& own) {
  const double distance = first.distance_to(own);
  const char* mark = weaker(first.basis, own.basis) == Basis::kSimulation ? "~" : "";
  return mark + (first.is_chance ? rounded_text(100 * distance, 3) + " points"
                                 : rounded_text(distance, 4));
}

Cell gap_cell(std::span<const RankedCase> ranking, std::size_t index) {
  const Standing& first = ranking.front().standing;
  const Standing& own = ranking[index].standing;
  const Gap gap = gap_between(first, own);
  if (index == 0 || gap == Gap::kUnknown) return {};
  if (gap == Gap::kNone) return {"0", 0};
  return {distance_text(first, own), first.distance_to(own)};
}

// Empty if the case lies clearly behind both the first and the one above it.
std::string doubt_of_rank(std::span<const RankedCase> ranking, std::size_t index) {
  if (index == 0) return {};
  for (const std::size_t other : {std::size_t{0}, index - 1}) {
    const std::string name = other == 0 ? "the first" : "the one above";
    switch (gap_between(ranking[other].standing, ranking[index].standing)) {
      case Gap::kNone: return "equal to " + name;
      case Gap::kWithinNoise: return "within the noise of " + name;
      case Gap::kWithinRounding: return "within rounding of " + name;
      case Gap::kClear:
      case Gap::kUnknown: break;
    }
  }
  return {};
}

Paragraph first_place(const RunFacts& facts, std::span<const RankedCase> ranking,
                      Spelling spelling) {
  const Standing& first = ranking.front().standing;
  if (!first.is_sound()) return {"No case has a figure to rank it by.", Tone::kDoubtful};
  const auto count = [&](Gap gap) -> std::uint64_t {
    return std::ranges::count_if(ranking.subspan(1), [&](const RankedCase& other) {
      return gap_between(first, other.standing) == gap;
    });
  };
  const std::string name = name_in_run(facts, ranking.front().scenario, ranking.front().id);
  std::string text = (facts.lowest_first ? "Lowest: " : "Highest: ") + name;
  Tone tone = Tone::kStrong;
  if (const std::uint64_t noisy = count(Gap::kWithinNoise); noisy > 0) {
    text = fmt::format("No clear first: {} is within the noise of {}. More {} may part them", name,
                       counted(noisy, "other case"), spelling({"trials"}));
    tone = Tone::kDoubtful;
  } else if (const std::uint64_t ties = count(Gap::kNone) + count(Gap::kWithinRounding); ties > 0) {
    text += ", level with " + counted(ties, "other case");
  } else if (ranking.size() > 1 && ranking[1].standing.is_sound()) {
    text += ", by " + distance_text(first, ranking[1].standing);
  }
  text += '.';
  if (const std::uint64_t unranked = count(Gap::kUnknown); unranked > 0) {
    text += " Not ranked, for want of a sound figure: " + counted(unranked, "case") + '.';
  }
  const auto is_approximate = [](const RankedCase& one) { return one.standing.approximate; };
  if (std::ranges::any_of(ranking, is_approximate)) {
    text += " The noise is judged by an approximate t test.";
  }
  return {text, tone};
}

}  // namespace

std::string standing_text(const Standing& standing) {
  if (standing.is_disputed) return "methods differ";
  if (!standing.is_sound()) return standing.is_cut_off ? "cut off" : "no figure";
  return estimate_text(standing.value, standing.is_chance ? OutputKind::kRate : OutputKind::kMean,
                       standing.basis, standing.is_rounded);
}

std::string rank_text(const RunFacts& facts, std::span<const RankedCase> ranking,
                      std::size_t index) {
  const Standing& own = ranking[index].standing;
  if (!own.is_sound()) return "not ranked by " + facts.sorted_by + ": " + standing_text(own);
  const std::string gap = gap_cell(ranking, index).text;
  const std::string doubt = doubt_of_rank(ranking, index);
  return fmt::format("rank {} of {} by {}: {}{}{}", index + 1, ranking.size(), facts.sorted_by,
                     standing_text(own), gap.empty() ? "" : ", " + gap + " behind the first",
                     doubt.empty() ? "" : ", " + doubt);
}

std::vector<Block> ranking_blocks(const RunFacts& facts, std::span<const RankedCase> ranking,
                                  std::uint64_t most_rows, Spelling spelling) {
  if (ranking.empty()) return {};
  const auto is_sound = [](const RankedCase& ranked) { return ranked.standing.is_sound(); };
  const std::size_t sound = std::ranges::count_if(ranking, is_sound);
  Table table{{{"case"},
               {"rank", Align::kRight},
               {facts.sorted_by, Align::kRight},
               {"behind the first", Align::kRight},
               {"note"}}};
  const std::uint64_t at_each_end = most_rows / 2;
  for (std::size_t index = 0; index < ranking.size(); ++index) {
    const bool is_at_end = index < sound && (index < at_each_end || sound - index <= at_each_end);
    if (ranking.size() > most_rows && !is_at_end) continue;
    const RankedCase& ranked = ranking[index];
    TableRow& row =
        table.rows.emplace_back(TableRow{{name_in_run(facts, ranked.scenario, ranked.id)},
                                         {},
                                         {standing_text(ranked.standing), {}, Tone::kDoubtful},
                                         gap_cell(ranking, index),
                                         {doubt_of_rank(ranking, index), {}, Tone::kDoubtful}});
    if (index >= sound) continue;
    row[1] = {count_text(index + 1), static_cast<double>(index + 1)};
    row[2] = {row[2].text, ranked.standing.value};
  }
  if (table.rows.size() < ranking.size()) {
    table.rows.push_back({note_cell(
        fmt::format("{} shown of {}, from both ends. {} lists each.", count_text(table.rows.size()),
                    counted(ranking.size(), "case"), spelling({"all"})))});
  }
  return {
      Heading{"Ranking", "by " + facts.sorted_by + (facts.lowest_first ? ", lowest first" : "")},
      first_place(facts, ranking, spelling), std::move(table)};
}

}  // namespace truehit::report
