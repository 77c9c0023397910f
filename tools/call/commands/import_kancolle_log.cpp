// truehit import kancolle-log: writes KanColle's battle logs as a log for `fit`.
#include <fmt/format.h>

#include <ostream>

#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "tools/call/options.h"
#include "tools/import/kancolle/log/import.h"
#include "tools/import/kancolle/log/recognise.h"

namespace truehit::call {
namespace {

// "2 files and 1 row", or nothing if all could be read.
std::string unread_text(const kancolle::LogSummary& summary) {
  const std::string files = summary.bad_files > 0 ? counted(summary.bad_files, "file") : "";
  const std::string rows = summary.bad_rows > 0 ? counted(summary.bad_rows, "row") : "";
  return files + (files.empty() || rows.empty() ? "" : " and ") + rows;
}

int import_battle_logs(const kancolle::LogImportRequest& request, FrontEnd& front) {
  // An earlier import may lie in the folder of logs. It is no input, so it may be replaced.
  const std::vector<std::filesystem::path> files = front.out_files();
  for (const std::filesystem::path& out : files) {
    if (kancolle::recognise_log(out) == kancolle::LogKind::kStrikeTable) front.allow_reading(out);
  }
  const auto complain = [&](const InputError& error) { front.complain(error); };
  kancolle::LogSummary summary;
  front.deliver([&](std::ostream& out) {
    summary = kancolle::import_logs(request, out, complain, front.settings, front.control);
    if (files.empty()) out.flush();
    for (const Message& note : summary.notes()) front.note(note);
    if (summary.rows > 0) return;
    const std::string unread = unread_text(summary);
    throw InputError("there is no strike to write" +
                         (unread.empty() ? "" : ": " + unread + " could not be read") + ".",
                     summary.left_out.empty() ? "" : "To see those that were left out, add --all.");
  });
  const std::string place = files.empty() ? "" : " to " + printable(files.front().string());
  const std::string fit =
      request.all ? fmt::format(", {} for a fit", count_text(summary.kept)) : "";
  front.note(fmt::format("Imported {}{}{}.", counted(summary.rows, "strike"), place, fit));
  if (summary.kept > 0) {
    front.suggest(
        fmt::format("Test them with `truehit fit kancolle-night-logged {} --outcome seen{}`.",
                    files.empty() ? "LOG" : printable(files.front().string()),
                    request.all ? " --where left_out=" : ""));
  }
  const std::string unread = unread_text(summary);
  if (unread.empty()) return kPassed;
  complain(InputError(unread + " could not be read. All the rest is imported."));
  return kBadInput;
}

}  // namespace

void add_kancolle_log(Command& parent) {
  Command& command =
      parent.subcommand("kancolle-log", "Write KanColle battle logs as night strikes for `fit`");
  command.details =
      "It reads poi's folder battle-detail or files from it, and ElectronicObserver's export of "
      "night battles, gzipped or not. Strikes that the rules do not cover are left out, and "
      "counted "
      "by reason. A file that cannot be read is named, the rest are written, and the status is 2.";
  command.examples = {
      {"The strikes of two made-up logs",
       "truehit import kancolle-log scenarios/samples/night-export.csv "
       "scenarios/samples/poi-battle.txt --master scenarios/samples/start2.txt --data "
       "scenarios/samples/tables --out strikes.csv"},
      {"Whether they bear out the study",
       "truehit fit kancolle-night-logged strikes.csv --outcome seen"}};

  auto& request = command.make<kancolle::LogImportRequest>();
  command.operand("PATH...", "Log files, or folders to search",
                  [&request](const std::string& path) { request.paths.push_back(path); });
  command.option("--master FILE", "The game's api_start2 master data", into(request.master))
      .is_required = true;
  command
      .option("--data FOLDER", "The community's tables, for enemies' luck and evasion",
              into(request.data))
      .is_required = true;
  command.option("--translation FILE", "ElectronicObserver's equipment.json, for English names",
                 into(request.translation));
  command.flag("--all", "Write the strikes that are left out too, with the reason in `left_out`",
               request.all);
  add_settings(command, {kEncoding});
  add_delivery_option(command, ".csv");
  command.run = [&request](FrontEnd& front) { return import_battle_logs(request, front); };
}

}  // namespace truehit::call
