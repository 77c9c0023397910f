// Real games and decks, against what another reader found in them.
#include <map>

#include "engine/text/files.h"
#include "engine/text/strings.h"
#include "tests/import/imported.h"
#include "tests/import/kancolle_battle.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tools/import/kancolle/import.h"
#include "tools/import/ohr/heroes.h"

namespace truehit::test {
namespace {

using Numbers = std::vector<int>;

std::string shared_text(const std::string& path) {
  return Loader().read_text(shared_dir() / path, {std::size_t{16} << 20, "a sample"});
}

int whole(JsonValue json) {
  return static_cast<int>(json.number());
}

Numbers numbers(JsonValue list) {
  Numbers values;
  for (const JsonValue element : list.elements()) values.push_back(whole(element));
  return values;
}

Numbers numbers(const ohr::Stats& stats) {
  return {stats.begin(), stats.end()};
}

// The expected files write each byte of a name as the code point of the same number.
std::string code_points(std::string_view name) {
  std::string text;
  for (const unsigned char byte : name) append_character(text, byte);
  return text;
}

void check_factors(const ohr::ElementFactors& factors, JsonValue expected) {
  ohr::ElementFactors wanted(factors.size(), 1);
  for (const JsonValue factor : expected.at("element_damage").members()) {
    wanted.at(std::stoi(std::string(factor.key()))) = static_cast<float>(factor.number());
  }
  CHECK(factors == wanted);
}

void check_general(const ohr::Game& game, JsonValue expected) {
  CHECK(game.format_version == whole(expected.at("format_version")));
  CHECK(game.max_level == whole(expected.at("max_level")));
  CHECK(game.damage_cap == whole(expected.at("damage_cap")));
  CHECK(game.element_count == whole(expected.at("elements")));
  CHECK(numbers(game.stat_caps) == numbers(expected.at("stat_caps")));
  CHECK(game.zero_damage_when_immune == (expected.at("zero_damage_when_immune").text() == "true"));
  CHECK(game.ignores_extra_hits == (expected.at("ignore_extra_hits").text() == "true"));
  CHECK(game.floors_stats_at_zero == (expected.at("floor_stats_at_zero").text() == "true"));
}

void check_hero(const ohr::Game& game, const ohr::Hero& hero, JsonValue expected) {
  CHECK(code_points(hero.name) == expected.at("name").string());
  CHECK(hero.default_level == whole(expected.at("default_level")));
  CHECK(hero.weapon == whole(expected.at("weapon")));
  CHECK(ohr::weapon_attack(game, hero.weapon) == whole(expected.at("weapon_attack")));
  CHECK(numbers(hero.at_level_0) == numbers(expected.at("level0")));
  CHECK(numbers(hero.at_level_99) == numbers(expected.at("level99")));
  for (const JsonValue stats : expected.at("base_at_level").members()) {
    CHECK(numbers(ohr::stats_at_level(hero, std::stoi(std::string(stats.key())))) ==
          numbers(stats));
  }
  check_factors(hero.element_factors, expected);
  std::size_t index = 0;
  for (const JsonValue wanted : expected.at("spell_lists").elements()) {
    const ohr::SpellList& list = hero.spell_lists.at(index++);
    CHECK(code_points(list.name) == wanted.at("name").string());
    const std::vector<JsonValue> spells = wanted.at("spells").elements();
    REQUIRE(list.spells.size() == spells.size());
    for (std::size_t i = 0; i < spells.size(); ++i) {
      const ohr::Spell& spell = list.spells[i];
      CHECK(Numbers{spell.slot, spell.attack, spell.level} == numbers(spells[i]));
    }
  }
}

void check_enemy(const ohr::Enemy& enemy, JsonValue expected) {
  CHECK(code_points(enemy.name) == expected.at("name").string());
  CHECK(numbers(enemy.stats) == numbers(expected.at("stats")));
  CHECK(enemy.attacks[0] == numbers(expected.at("normal")));
  CHECK(enemy.attacks[1] == numbers(expected.at("weak")));
  CHECK(enemy.attacks[2] == numbers(expected.at("alone")));
  check_factors(enemy.element_factors, expected);
}

void check_attack(const ohr::Attack& a, JsonValue expected) {
  CHECK(code_points(a.name) == expected.at("name").string());
  CHECK(a.elements == numbers(expected.at("elements")));
  Numbers assignments;
  for (const char* key :
       {"aim_math", "damage_math", "base_atk", "base_def", "extra_damage", "hits", "target_stat",
        "target_class", "target_setting", "randomization", "chain_attack", "chain_rate"}) {
    assignments.push_back(whole(expected.at(key)));
  }
  CHECK(assignments == Numbers{a.aim_math, a.damage_math, a.base_attack, a.base_defence,
                               a.extra_damage, a.hits, a.target_stat, a.target_class,
                               a.target_setting, a.randomization, a.chain.attack, a.chain.rate});
  std::map<std::string_view, bool> flags;
  for (const JsonValue flag : expected.at("flags").elements()) flags[flag.string()] = true;
  CHECK(std::vector{flags["cure"], flags["divide_spread"], flags["ignore_extra_hits"],
                    flags["show_only"], flags["reset_stat_first"], flags["can_be_zero"],
                    flags["limit_to_stat"]} ==
        std::vector{a.cures, a.divides_among_targets, a.ignores_extra_hits, a.only_shows_damage,
                    a.resets_stat_first, a.can_be_zero, a.limited_to_stat});
}

void check_item(const ohr::Item& item, JsonValue expected) {
  CHECK(code_points(item.name) == expected.at("name").string());
  CHECK(item.weapon_attack == whole(expected.at("weapon_attack")));
  CHECK(numbers(item.bonuses) == numbers(expected.at("bonuses")));
}

std::size_t check_hit_chances(const ohr::Game& game, JsonValue top, bool enemies_attack) {
  const auto list = top.find(enemies_attack ? "enemy_hit_chances" : "hero_hit_chances");
  const std::vector<JsonValue> chances = list ? list->elements() : std::vector<JsonValue>{};
  for (const JsonValue expected : chances) {
    const auto id = [&](const char* key) { return std::string(expected.at(key).text()); };
    const ImportedScenario scenario =
        ohr::scenario_of(game, {.heroes = {id("hero")},
                                .enemies = {id("enemy")},
                                .attacks = {id("attack")},
                                .levels = {whole(expected.at("level"))},
                                .enemies_attack = enemies_attack});
    CHECK_THAT(exact_of(solved(scenario).cases.at(0), "hit"),
               WithinAbs(expected.at("engine_decimal").number(), 1e-11));
  }
  return chances.size();
}

}  // namespace

TEST_CASE("real games read as expected, hit chances included") {
  SKIP_UNLESS(std::filesystem::exists(shared_dir() / "ohrrpgce/games"), "no sample games");
  const auto [file, chance_count] = GENERATE(table<std::string, std::size_t>(
      {{"vikings.rpgdir", 14}, {"vikings-2009.rpgdir", 10}, {"turntest.rpg", 0}}));
  CAPTURE(file);
  const ohr::Game game = ohr::load_game(shared_dir() / "ohrrpgce/games" / file);
  const JsonDocument document(
      file, shared_text("ohrrpgce/games/" + file.substr(0, file.find('.')) + ".expected.json"));
  const JsonValue top = document.root();
  const auto each = [&](const char* key) { return top.at(key).elements(); };

  CHECK(game.warnings.empty());
  check_general(game, top.at("general"));
  CHECK(game.heroes.size() == each("heroes").size());
  CHECK(game.enemies.size() == each("enemies").size());
  CHECK(game.attacks.size() == each("attacks").size());
  for (const auto one : each("heroes")) check_hero(game, game.heroes.at(whole(one.at("id"))), one);
  for (const auto one : each("enemies")) check_enemy(game.enemies.at(whole(one.at("id"))), one);
  for (const auto one : each("attacks")) check_attack(game.attacks.at(whole(one.at("id"))), one);
  for (const auto one : each("items")) check_item(game.items.at(whole(one.at("id"))), one);
  CHECK(check_hit_chances(game, top, false) + check_hit_chances(game, top, true) == chance_count);

  // The rule accepts every attack of the game that is not skipped.
  ohr::ImportRequest every_attack{.heroes = {"1"}, .enemies = {"2"}, .fights = true};
  for (const auto one : each("attacks")) every_attack.attacks.emplace_back(one.at("id").text());
  CHECK_NOTHROW(checked_result(ohr::scenario_of(game, every_attack)));
}

TEST_CASE("real decks import and run") {
  SKIP_UNLESS(std::filesystem::exists(shared_dir() / "kancolle/samples"), "no sample decks");
  const auto master = kancolle::read_master(
      "master", shared_text("kancolle/samples/master/api_start2.trimmed.json"));
  // The first has two carriers.
  const auto [name, ships] = GENERATE(table<std::string, std::size_t>(
      {{"classic-string-ids", 4}, {"displayed-stats", 1}, {"numeric-ids", 6}}));
  const auto deck =
      kancolle::read_deck(name, shared_text("kancolle/samples/deck/" + name + ".json"));
  const Results results = solved(kancolle::scenario_of(deck, master, {}));
  CHECK(results.cases.size() == ships);
  CHECK(results.summary.exit_status() == 0);
}

TEST_CASE("real decks meet real enemies") {
  SKIP_UNLESS(std::filesystem::exists(shared_dir() / "kancolle/data"), "no community tables");
  const auto master = kancolle::read_master(
      "master", shared_text("kancolle/samples/master/api_start2.trimmed.json"));
  const auto tables = kancolle::read_tables(shared_dir() / "kancolle/data", {});
  const auto read = [](const std::string& name) {
    return kancolle::read_deck(name, shared_text("kancolle/samples/deck/" + name + ".json"),
                               kancolle::DeckUse::kBattle);
  };
  const kancolle::ImportRequest request{.enemies = {"南方棲戦姫,Heavy Cruiser Ne-Class,1528"},
                                        .swaps = {"1:1=61cm五連装(酸素)魚雷"}};
  const ImportedScenario classic = battle_of(read("classic-string-ids"), master, tables, request);
  CHECK(checked_result(classic).cases == 2);
  CHECK(ship_field(classic, 0, "fleet", 6, "type") == R"("CVB")");
  // The tables' 73, and two guns of 8.
  CHECK(ship_field(classic, 0, "enemy", 2, "firepower") == "89");

  // This deck gives the HP that the game shows for its married ships.
  kancolle::Deck deck = read("numeric-ids");
  const std::vector<kancolle::DeckShip> shown = deck.fleets[0].ships;
  for (kancolle::DeckShip& ship : deck.fleets[0].ships) ship.hp.reset();
  const ImportedScenario worked_out = battle_of(deck, master, tables, request);
  for (const kancolle::DeckShip& ship : shown) {
    CHECK(ship_field(worked_out, 0, "fleet", ship.position, "hp") ==
          std::to_string(ship.hp.value_or(0)));
  }
}

}  // namespace truehit::test
