#include "tools/cli/battle_logs.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/strings.h"
#include "tools/import/kancolle/deck.h"
#include "tools/import/kancolle/log/recognise.h"

namespace truehit::cli {
namespace {

using kancolle::LogKind;

// What the log is, or nothing if `path` is none.
std::string_view battle_log_at(const std::string& path) {
  switch (kancolle::recognise_log(path)) {
    case LogKind::kPoi: return "this is a KanColle battle log from poi.";
    case LogKind::kObserver: return "this is a KanColle battle log from ElectronicObserver.";
    case LogKind::kFolder: return "this folder holds KanColle battle logs.";
    case LogKind::kStrikeTable:
    case LogKind::kNone: break;
  }
  return {};
}

bool is_folder(const std::string& path) {
  return kancolle::recognise_log(path) == LogKind::kFolder;
}

bool is_deck(const std::string& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(path, unreadable)) return false;
  try {
    kancolle::read_deck(path, Loader().read_text(path, kancolle::kDeckLimit));
    return true;
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void point_to_log_import(const Command& command, std::span<const std::string> words,
                         const InputError& error) {
  if (command.called.ends_with("kancolle-log")) return;
  // The refusal of a log may quote a player's name, so the pointer takes its place. It stays for a
  // user who is naming an export's columns by hand, and for a folder, which may hold other things.
  const bool names_columns = std::ranges::any_of(
      words, [](const std::string& word) { return word.starts_with("--column"); });
  std::string log;
  std::vector<Diagnostic> kept;
  for (const Diagnostic& refusal : error.diagnostics()) {
    const bool is_log = !battle_log_at(refusal.place.file).empty();
    if (is_log && log.empty()) log = refusal.place.file;
    if (!is_log || names_columns || is_folder(refusal.place.file)) kept.push_back(refusal);
  }
  for (std::size_t at = 0; at < words.size(); ++at) {
    const bool is_operand = at == 0 || !awaits_value(command, words[at - 1]);
    if (!is_operand || battle_log_at(words[at]).empty()) continue;
    log = words[at];
    break;
  }
  if (log.empty()) return;
  kept.insert(kept.begin(),
              {Place{log}, battle_log_at(log),
               fmt::format("Make a log for `fit` with `truehit import kancolle-log {} --master "
                           "FILE --data FOLDER --out strikes.csv`.",
                           printable(log))});
  throw InputError(std::move(kept));
}

void point_to_deck_import(const Command& command, const InputError& error) {
  if (command.called.find(" import ") != std::string::npos) return;
  std::vector<Diagnostic> refusals = error.diagnostics();
  const std::string file = refusals.front().place.file;
  if (!is_deck(file)) return;
  refusals.front() = {
      Place{file}, "this is a KanColle deck.",
      fmt::format(
          "Make a scenario with `truehit import kancolle {} --master FILE --out fleet.json`.",
          printable(file))};
  throw InputError(std::move(refusals));
}

}  // namespace truehit::cli
