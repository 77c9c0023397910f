// truehit import: writes a game's own files as a scenario.
#include <fmt/format.h>

#include <filesystem>
#include <memory>

#include "engine/text/decode.h"
#include "engine/text/files.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/output_file.h"
#include "engine/text/strings.h"
#include "tools/cli/command.h"
#include "tools/cli/report_file.h"
#include "tools/cli/streams.h"
#include "tools/cli/targets.h"
#include "tools/import/kancolle/import.h"
#include "tools/import/ohr/import.h"
#include "tools/import/ohr/list.h"

namespace truehit::cli {
namespace {

constexpr SizeLimit kDeckLimit{std::size_t{16} << 20, "a deck"};
constexpr SizeLimit kMasterLimit{std::size_t{64} << 20, "master data"};

struct OhrRequest {
  std::string game;
  ohr::Options options;
  bool list = false;
  std::optional<std::string> out;
};

struct KancolleRequest {
  std::string deck;
  std::string master;
  std::vector<std::string> assignments;
  std::optional<std::string> out;
};

// The stem, also of "game.rpgdir/" and of ".".
std::string scenario_name(const std::filesystem::path& path) {
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  const std::filesystem::path stem = (whole.has_filename() ? whole : whole.parent_path()).stem();
  return stem.empty() ? "game" : printable(decode_text(stem.string()));
}

// Every file of a .rpgdir is a lump, so even a new one would change the game.
void protect_game(const std::string& out, const std::filesystem::path& game) {
  std::vector<std::filesystem::path> inputs{game};
  std::error_code missing;
  for (const auto& lump : std::filesystem::directory_iterator(game, missing)) {
    inputs.push_back(lump.path());
  }
  protect_inputs({&out, 1}, inputs);
  const auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(out), missing);
  if (std::filesystem::equivalent(target.parent_path(), game, missing)) {
    throw InputError(fmt::format("--out {} is inside the game {}. Choose a place outside it.", out,
                                 game.string()));
  }
}

int deliver(const Draft& draft, const std::optional<std::string>& out) {
  const std::string text = scenario_text(draft);
  if (out) {
    require_extension(*out, ".json");
    replace_file(*out, text);
  }
  for (const std::string& note : draft.notes) write_standard_error(printable(note) + '\n');
  write_standard_error(fmt::format("Imported {}{}.\n", counted(draft.cases.size(), "case"),
                                   out ? " to " + printable(*out) : ""));
  if (!out) write_standard_output(text);
  return kPassed;
}

int carry_out(const OhrRequest& request) {
  if (request.list && request.out) throw InputError("--list prints its tables, and has no --out.");
  if (request.out) protect_game(*request.out, request.game);
  const ohr::Game game = ohr::load_game(request.game);
  if (request.list) {
    for (const std::string& warning : game.warnings) write_standard_error(warning + '\n');
    print_to_page([&](Page& page) { ohr::print_contents(page, game); });
    return kPassed;
  }
  return deliver(ohr::import_game(game, scenario_name(request.game), request.options), request.out);
}

int carry_out(const KancolleRequest& request) {
  const bool is_piped = request.deck == "-";
  std::error_code missing;
  const bool is_pasted =
      kancolle::is_pasted_deck(request.deck) && !std::filesystem::exists(request.deck, missing);
  const std::vector<std::filesystem::path> inputs{is_piped ? "/dev/stdin" : request.deck,
                                                  request.master};
  if (request.out) protect_inputs({&*request.out, 1}, inputs);

  const bool is_file = !is_piped && !is_pasted;
  const std::string text = is_file    ? read_text(request.deck, kDeckLimit)
                           : is_piped ? read_standard_input(kDeckLimit)
                                      : decode_text(request.deck);
  const auto deck = kancolle::read_deck(is_file ? request.deck : "the deck", text);
  const auto master =
      kancolle::read_master(request.master, read_text(request.master, kMasterLimit));
  const std::string name = is_file ? scenario_name(request.deck) : "deck";
  return deliver(kancolle::import_deck(deck, master, name, request.assignments), request.out);
}

Argument scenario_out_option(std::optional<std::string>& out) {
  return {"--out", "FILE", "Write the scenario to FILE instead of standard output", into(out)};
}

Argument id_or_name_option(std::string name, std::string help, std::vector<std::string>& chosen) {
  return {.name = std::move(name),
          .value = "ID|NAME",
          .help = std::move(help),
          .target = into(chosen),
          .repeatable = true};
}

double parse_least_hit(const std::string& text) {
  const double share = parse_number(text).value_or(-1);
  if (share < 0 || share > 1) {
    throw InputError("expected a chance such as 60% or 0.6, but got " + backticked(text) + ".");
  }
  return share;
}

Command import_ohr_command() {
  const auto request = std::make_shared<OhrRequest>();
  ohr::Options& options = request->options;
  return {
      .name = "ohr",
      .summary = "Pair the heroes and enemies of an OHRRPGCE game",
      .details = "Whatever is assumed or skipped is said on standard error and in the scenario.",
      .arguments =
          {{.name = "GAME",
            .help = "A .rpg file or a .rpgdir folder",
            .target = into(request->game),
            .required = true},
           {"--list", "", "Show the heroes, enemies, attacks and items", switch_to(request->list)},
           id_or_name_option("--hero", "Use this hero (default: each named one)", options.heroes),
           id_or_name_option("--enemy", "Use this enemy (default: all)", options.enemies),
           id_or_name_option("--attack", "Use this attack in place of the attacker's own",
                             options.attacks),
           {"--spells", "", "Add the spells that each hero knows", switch_to(options.spells)},
           {"--level", "N", "The heroes' level (default: each one's starting level)",
            [&options](const std::string& text) {
              unsigned level = 0;
              whole_number(level, 0, 99)(text);
              options.level = static_cast<int>(level);
            }},
           id_or_name_option("--equip", "Give each hero this item; a weapon replaces their own",
                             options.equipment),
           {"--enemies-attack", "", "Let the enemies attack the heroes",
            switch_to(options.enemies_attack)},
           {"--fights", "", "Count the uses that it takes to kill", switch_to(options.fights)},
           {"--min-hit", "P", "Claim that every pairing hits at least this often, such as 60%",
            [&options](const std::string& text) { options.min_hit = parse_least_hit(text); }},
           set_option(options.assignments),
           scenario_out_option(request->out)},
      .examples = {{"What a game holds", "truehit import ohr scenarios/samples/towel.rpg --list"},
                   {"Whether Bob hits every enemy at least 60% of the time",
                    "truehit import ohr scenarios/samples/towel.rpg --hero Bob --min-hit 60% | "
                    "truehit run -"}},
      .run = [request] { return carry_out(*request); }};
}

Command import_kancolle_command() {
  const auto request = std::make_shared<KancolleRequest>();
  return {
      .name = "kancolle",
      .summary = "Give each ship of a KanColle deck a night attack",
      .details =
          "A deck holds no target, morale or formation. What --set does not give is assumed, "
          "and said on standard error and in the scenario.",
      .arguments = {{.name = "DECK",
                     .help = "Deck builder JSON: a file, a predeck= address in quotes, or - for "
                             "standard input",
                     .target = into(request->deck),
                     .required = true},
                    {.name = "--master",
                     .value = "FILE",
                     .help = "The game's api_start2 master data",
                     .target = into(request->master),
                     .required = true},
                    set_option(request->assignments),
                    scenario_out_option(request->out)},
      .examples = {{"Each ship against a target that is hard to hit",
                    "truehit import kancolle scenarios/samples/deck.txt --master "
                    "scenarios/samples/start2.txt --set target.evasion=90 | truehit run -"}},
      .run = [request] { return carry_out(*request); }};
}

}  // namespace

Command import_command() {
  return {.name = "import",
          .summary = "Write a game's own files as a scenario",
          .examples = {{"Every hero against every enemy",
                        "truehit import ohr scenarios/samples/towel.rpg | truehit run -"}},
          .subcommands = {import_ohr_command(), import_kancolle_command()}};
}

}  // namespace truehit::cli
