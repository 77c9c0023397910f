#include "tools/cli/battle_logs.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/strings.h"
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

}  // namespace

void point_to_log_import(const Command& command, std::span<const std::string> words,
                         const InputError& error) {
  if (command.called.ends_with("kancolle-log")) return;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& path = words[at];
    const std::string_view what = at > 0 && words[at - 1] == "--out" ? "" : battle_log_at(path);
    if (what.empty()) continue;
    const Diagnostic pointer{
        Place{path}, what,
        fmt::format("Make a log for `fit` with `truehit import kancolle-log {} --master FILE "
                    "--data FOLDER --out strikes.csv`.",
                    printable(path))};
    // The refusal of a log may quote a player's name, so it is dropped. An error about another file
    // stays, as does one for a user who is naming an export's columns by hand.
    const std::string& refused = error.diagnostics().front().place.file;
    const bool is_about_log = refused.empty() || !battle_log_at(refused).empty();
    const bool names_columns = std::ranges::any_of(
        words, [](const std::string& word) { return word.starts_with("--column"); });
    std::vector<Diagnostic> diagnostics;
    if (!is_about_log || names_columns) diagnostics = error.diagnostics();
    diagnostics.push_back(pointer);
    throw InputError(std::move(diagnostics));
  }
}

}  // namespace truehit::cli
