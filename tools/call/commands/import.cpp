// truehit import: writes a game's own files as a scenario.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <ostream>

#include "engine/text/number_format.h"
#include "engine/text/strings.h"
#include "tools/call/options.h"
#include "tools/import/kancolle/import.h"
#include "tools/import/ohr/import.h"

namespace truehit::call {
namespace {

int write_import(const ImportResult& result, FrontEnd& front) {
  for (const std::string& note : result.notes) front.note(printable(note));
  const std::vector<std::filesystem::path> files = front.out_files();
  const std::string place = files.empty() ? "" : " to " + printable(files.front().string());
  front.deliver([&](std::ostream& out) { out << result.scenario; });
  front.note(fmt::format("Imported {}{}.", counted(result.cases, "case"), place));
  return kPassed;
}

// Every file of a .rpgdir is a lump, so even a new or an unread one is part of the game.
void refuse_output_in_game(const std::filesystem::path& out, const std::string& game) {
  std::error_code missing;
  const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(out), missing);
  if (!std::filesystem::equivalent(target.parent_path(), game, missing)) return;
  throw InputError(setting("out", out) + " is inside the game " + game + ".",
                   "Choose a place outside it.");
}

int list_game(const std::string& path, FrontEnd& front) {
  if (!front.out_files().empty()) throw InputError("--list prints its tables, and has no --out.");
  const ohr::Game game = ohr::load_game(path, *front.control.files);
  if (front.control.warn) std::ranges::for_each(game.warnings, front.control.warn);
  front.show(ohr::contents_of(game, front.settings.encoding));
  return kPassed;
}

void add_name_option(Command& command, std::optional<std::string>& name) {
  command.option("--name NAME", "The scenario's name, which starts its ids (default: the file's)",
                 into(name));
}

void add_ohr(Command& parent) {
  Command& command = parent.subcommand("ohr", "Pair the heroes and enemies of an OHRRPGCE game");
  command.details = "Whatever is assumed or skipped is said on standard error and in the scenario.";
  command.examples = {
      {"What a game holds", "truehit import ohr scenarios/samples/towel.rpg --list"},
      {"Whether Bob hits every enemy at least 60% of the time",
       "truehit import ohr scenarios/samples/towel.rpg --hero Bob --min-hit 60% | truehit run -"},
      {"Whether every weapon wins in 2 to 15 uses, at two levels",
       "truehit import ohr scenarios/samples/marsh.rpg --fights --all-weapons --level 15,20 --uses "
       "2..15 | truehit run -"}};

  auto& request = command.make<ohr::ImportRequest>();
  bool& list = command.make<bool>();
  command.operand("GAME", "Give a .rpg file or a .rpgdir folder", into(request.game));
  command.flag("--list", "Show the heroes, enemies, attacks and items", list);
  command.list("--hero ID|NAME", "Use this hero (default: each named one)", request.heroes);
  command.list("--enemy ID|NAME", "Use this enemy (default: all)", request.enemies);
  command.list("--attack ID|NAME", "Use this attack in place of the attacker's own",
               request.attacks);
  command.flag("--spells", "Add the spells that each hero knows", request.spells);
  command.flag("--all-weapons", "Try each hero with every weapon that they may equip",
               request.all_weapons);
  command.flag("--all-attacks", "Try every attack that a hero can come by", request.all_attacks);
  command.option(
      "--level N", "The heroes' level, or several as 1,5,10 or 1..20:5 (default: starting)",
      [&request](const std::string& typed) { request.levels = ohr::parse_levels(typed); });
  command.list("--equip ID|NAME", "Give each hero this item; a weapon replaces their own",
               request.equipment);
  command.flag("--enemies-attack", "Let the enemies attack the heroes", request.enemies_attack);
  command.flag("--fights", "Count the uses that it takes to kill", request.fights);
  command.option(
      "--uses LOW..HIGH", "Claim that each fight's mean uses are in this range",
      [&request](const std::string& typed) { request.uses = ohr::parse_use_bounds(typed); });
  command.option("--min-hit P", "Claim that every pairing hits at least this often, such as 60%",
                 [&request](const std::string& typed) {
                   request.min_hit = parse_real_number(typed, "a chance such as 60% or 0.6",
                                                       [](double p) { return p >= 0 && p <= 1; });
                 });
  add_name_option(command, request.name);
  add_set_option(command, request.set);
  add_settings(command, {kEncoding});
  add_delivery_option(command, ".json");
  command.run = [&request, &list](FrontEnd& front) {
    if (list) return list_game(request.game, front);
    for (const auto& out : front.out_files()) refuse_output_in_game(out, request.game);
    request.spelling = front.spelling;
    return write_import(ohr::import_game(request, front.settings, front.control), front);
  };
}

void add_kancolle(Command& parent) {
  Command& command =
      parent.subcommand("kancolle", "Give a KanColle deck night attacks, or a whole night battle");
  command.details =
      "A deck holds no target, morale or formation. What --set does not give is assumed, and said "
      "on standard error and in the scenario. In a battle, --set also reaches one ship, as in "
      "\"enemy.ships[2].evasion=40\".";
  command.examples = {{"Each ship against a target that is hard to hit",
                       "truehit import kancolle scenarios/samples/deck.txt --master "
                       "scenarios/samples/start2.txt --set target.evasion=90 | truehit run -"},
                      {"A battle, as it is and with torpedoes on the second ship",
                       "truehit import kancolle scenarios/samples/deck.txt --master "
                       "scenarios/samples/start2.txt --data scenarios/samples/tables --enemy "
                       "1503,1502 --swap \"2:1=Torpedo; 2:2=Torpedo\" --out battle.json"}};

  auto& request = command.make<kancolle::ImportRequest>();
  command.operand(
      "DECK", "Deck builder JSON: a file, a predeck= address in quotes, or - for standard input",
      into(request.deck));
  command.option("--master FILE", "The game's api_start2 master data", into(request.master))
      .is_required = true;
  command.list("--enemy ID|NAME,...",
               "Fight these enemies; or `sortie` or `cell:N`, from the deck's sortie",
               request.enemies);
  command.option("--data FOLDER", "For a battle: the community's enemy.json and other tables",
                 into(request.data));
  command.option("--fleet N", "For a battle: the deck's fleet that fights (default: the first)",
                 whole_number(request.fleet, 1, 4));
  command.list("--swap SHIP:SLOT=ITEM",
               "For a battle: add a case with other gear, such as \"4:1=ITEM; 4:2=ITEM+6\"",
               request.swaps);
  add_name_option(command, request.name);
  add_set_option(command, request.set);
  add_settings(command, {kEncoding});
  add_delivery_option(command, ".json");
  command.run = [&request](FrontEnd& front) {
    request.spelling = front.spelling;
    return write_import(kancolle::import_deck(request, front.settings, front.control), front);
  };
}

}  // namespace

void add_import(Command& program) {
  Command& command = program.subcommand("import", "Write a game's own files as a scenario");
  command.examples = {{"Every hero against every enemy",
                       "truehit import ohr scenarios/samples/towel.rpg | truehit run -"}};
  add_ohr(command);
  add_kancolle(command);
  add_kancolle_log(command);
}

}  // namespace truehit::call
