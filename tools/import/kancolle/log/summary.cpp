#include "tools/import/kancolle/log/summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "tools/import/kancolle/log/strike_table.h"

namespace truehit::kancolle {
namespace {

constexpr std::size_t kMostExamples = 8;

std::string examples_of(const Counted& counted) {
  if (counted.examples.empty()) return {};
  return fmt::format(" ({}{})", fmt::join(counted.examples, ", "),
                     counted.has_more_examples ? " and more" : "");
}

}  // namespace

void Counted::add(const std::string& example) {
  ++count;
  if (example.empty() || std::ranges::find(examples, example) != examples.end()) return;
  if (examples.size() < kMostExamples) {
    examples.push_back(example);
  } else {
    has_more_examples = true;
  }
}

void LogSummary::count_kept(const LoggedBattle& battle, const Strike& strike) {
  ++kept;
  if (is_event(battle)) ++from_events;
  if (!battle.logs_searchlights) ++without_searchlights;
  const LoggedShip& attacker = strike.attacker;
  if (!strike.is_by_enemy && has_unknown_fit(*attacker.master, attacker.gear)) ++without_gun_fit;
  if (strike.own_fleet.formation == Formation::kCruising1) {
    open_constants.add("mod_formation.accuracy.cf1");
  } else if (strike.target_fleet.formation == Formation::kCruising1) {
    open_constants.add("mod_formation.evasion.cf1");
  } else if (strike.target_fleet.formation == Formation::kCruising2) {
    open_constants.add("mod_formation.evasion.cf2");
  }
}

std::vector<Message> LogSummary::notes() const {
  std::vector<Message> lines{
      fmt::format("Read {} in {}.", counted(nights, "night battle"), counted(files, "file"))};
  const auto note = [&](std::uint64_t count, std::string_view before, std::string_view noun,
                        const Message& after) {
    if (count > 0) lines.push_back(fmt::format("{} {}", before, counted(count, noun)) + after);
  };
  note(without_night, "Passed over", "battle", " without a night.");
  note(night_to_day, "Passed over", "night-to-day battle", ", which the rules do not cover.");
  note(other_files.count, "Passed over", "file",
       " of another kind" + examples_of(other_files) + ".");
  note(passed_over_by_name, "Passed over", "path",
       " unread: poi's index and trash, hidden files, links to folders, and what is not .json, "
       ".csv or .tsv.");
  std::uint64_t left = 0;
  for (const auto& [reason, strikes] : left_out) left += strikes.count;
  note(left, "Left out of a fit:", "strike", ".");
  for (const auto& [reason, strikes] : left_out) {
    const ReasonText text = text_of(reason);
    lines.push_back(fmt::format("  {} {}: ", count_text(strikes.count), text.word) + text.meaning +
                    examples_of(strikes));
  }
  note(look_alikes.count, "Kept", "battle",
       " with the same strikes as an earlier one, but another time" + examples_of(look_alikes) +
           ". If two programs logged the same sorties, or a spreadsheet saved a copy, import only "
           "one.");
  note(without_misses.count, "No normal attack misses in", "export",
       examples_of(without_misses) +
           ". If the export's filter dropped the misses, a fit will be wrong: export again with "
           "them.");
  note(reordered.count, "The rows are not in the order of `No.` in", "export",
       examples_of(reordered) + ". `battle` and `after_zuiun` need that order.");
  note(without_searchlights, "Assumed no searchlight for", "strike",
       ": the export has no column for it.");
  note(without_gun_fit, "Assumed no gun fit for", "strike",
       " by light cruisers and battleships: see attacker.fit and attacker.power_fit.");
  note(from_events, "Assumed no event bonus for", "strike",
       " on event maps. To leave them out, fit with " + setting("where", "event=0") + ".");
  note(open_constants.count, "The study has no modifier for the formation of", "strike",
       examples_of(open_constants) + ". Fit with " + setting("set") + " or " + setting("unknown") +
           " for it, or with " + setting("where", "battle.combined=0") + ".");
  return lines;
}

}  // namespace truehit::kancolle
