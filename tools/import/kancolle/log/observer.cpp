#include "tools/import/kancolle/log/observer.h"

#include <cstdint>
#include <utility>

#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "tools/import/kancolle/log/observer_row.h"

namespace truehit::kancolle {
namespace {

constexpr std::size_t kHeadingBytes = 1 << 16;
constexpr std::string_view kKindHeadingInShiftJis = "\x96\x43\x8C\x82\x8E\xED\x95\xCA";

// Far more than a night has. It keeps a file whose rows all share a date from filling the memory.
constexpr std::size_t kMostHeldStrikes = 1000;

// At a hit rate of 80%, this many normal attacks all hit about once in 100 exports.
constexpr int kLeastAttacksToExpectMiss = 20;

bool has_heading(std::string_view text, std::string_view heading) {
  return text.substr(0, kHeadingBytes).find(heading) != std::string_view::npos;
}

// A file that was cut off within a character of UTF-8 is still UTF-8.
void drop_broken_character(std::string& bytes) {
  const std::size_t valid = valid_utf8_length(bytes);
  if (bytes.size() - valid < 4 && !is_ascii(std::string_view(bytes).substr(0, valid))) {
    bytes.resize(valid);
  }
}

}  // namespace

std::optional<std::string> observer_text(const std::string& name, std::string bytes,
                                         const Loader& loader) {
  // A warning about the encoding quotes the text, so it waits until the file is known.
  std::vector<Message> warnings;
  Loader holding = loader;
  holding.warn = [&](const Message& warning) { warnings.push_back(warning); };
  // Excel saves CSV as Shift-JIS in Japan, and a heading tells that better than a guess can.
  if (holding.encoding.empty() && has_heading(bytes, kKindHeadingInShiftJis)) {
    holding.encoding = "shift-jis";
  }
  drop_broken_character(bytes);
  std::string text;
  try {
    text = holding.decode(name, std::move(bytes));
  } catch (const InputError& error) {
    const Diagnostic& fault = error.diagnostics().front();
    // The decoder's own hint may quote the text. Without a line, the file is no text at all.
    if (fault.place.line == 0) {
      throw InputError(fault.place, fault.message, "Save the sheet as CSV, or unpack the archive.");
    }
    throw InputError(fault.place, fault.message,
                     "The file is corrupt, or needs " + setting("encoding", "NAME") + ".");
  }
  if (!has_heading(text, kKindHeading)) return std::nullopt;
  for (const Message& warning : warnings) {
    if (loader.warn) loader.warn(warning);
  }
  return text;
}

ExportDoubts read_observer(const std::string& name, std::string_view text, const GameData& data,
                           const GearNames& gear_names, const ObserverReceiver& receiver) {
  const LogRequest request{
      .name = name, .outcome = std::string(kDamageHeading), .inputs = {std::string(kKindHeading)}};
  LogFacts facts{.name = name};
  const logs::Records records = logs::delimited_records(text, request, facts);
  ObserverRow row(name, records.header, data, gear_names);
  LoggedBattle battle;
  const auto end_battle = [&] {
    if (!battle.strikes.empty()) receiver.battle(std::exchange(battle, {}));
  };
  // Rows are numbered, so a number that does not rise shows that a second export has begun.
  double last_number = 0;
  ExportDoubts doubts;
  bool has_rows = false;
  bool has_miss = false;
  std::int64_t normal_attacks = 0;
  const auto next_row = [&] {
    try {
      return records.next(row.record);
    } catch (const InputError&) {
      end_battle();  // a quote that is never closed loses only what follows it
      throw;
    }
  };
  receiver.headings();
  while (next_row()) {
    has_rows = true;
    std::optional<LoggedBattle> next;
    Strike strike;
    try {
      row.check_width();
      if (!row.is_header()) {
        next = row.battle();
        strike = row.strike();
      }
    } catch (const MissingHeading&) {
      throw;
    } catch (const InputError& error) {
      receiver.bad_row(error);
      continue;
    }
    if (!next) {
      end_battle();
      receiver.headings();
      continue;
    }
    const double number = parse_number(row.text_if_any("No.")).value_or(last_number + 1);
    if (battle.strikes.empty() || next->time != battle.time || number <= last_number ||
        battle.strikes.size() == kMostHeldStrikes) {
      end_battle();
      battle = std::move(*next);
    }
    if (number < last_number && number != 1) doubts.is_reordered = true;
    last_number = number;
    if (strike.kind == 0) ++normal_attacks;
    if (strike.flag == 0) has_miss = true;
    battle.strikes.push_back(std::move(strike));
  }
  end_battle();
  if (!has_rows) throw InputError(Place{name}, "this export has no rows: it is empty or cut off.");
  doubts.lacks_misses = !has_miss && normal_attacks >= kLeastAttacksToExpectMiss;
  return doubts;
}

}  // namespace truehit::kancolle
