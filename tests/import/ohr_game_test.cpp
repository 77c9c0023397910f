#include "tools/import/ohr/game.h"

#include <cstdlib>
#include <random>

#include "engine/text/error.h"
#include "tests/import/imported.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tools/import/ohr/heroes.h"
#include "tools/import/ohr/names.h"

namespace truehit::test {
namespace {

ohr::Game read_with_lump(const std::string& name, const std::string& bytes) {
  ohr::Lumps lumps = ohr::unlump(towel_game().file());
  lumps[name] = bytes;
  return ohr::read_game(lumps);
}

}  // namespace

TEST_CASE("the sample games are the ones that the tests build") {
  const bool is_towel = GENERATE(true, false);
  const auto path = source_dir() / "scenarios/samples" / (is_towel ? "towel.rpg" : "marsh.rpg");
  const std::string built = (is_towel ? towel_game() : marsh_game()).file();
  if (std::getenv("TRUEHIT_REWRITE_SAMPLES") != nullptr) replace_file(path, built);
  INFO("Set TRUEHIT_REWRITE_SAMPLES=1 to write it anew.");
  CHECK((read_file(path) == built));
}

TEST_CASE("a game reads alike from a file and from a folder, in any letter case") {
  const TempDir folder;
  for (const auto& [name, bytes] : towel_game().lumps()) {
    folder.write("a.rpgdir/" + (name == "towel.dt1" ? "TOWEL.DT1" : name), bytes);
  }
  // A size above 65535 shows the order of its halves.
  folder.write("a.rpg", lump_bytes("SONG0.OGG", std::string(70000, 'x')) + towel_game().file());
  const ohr::Game game = ohr::load_game(folder.path() / GENERATE("a.rpg", "a.rpgdir"));
  REQUIRE(game.enemies.size() == 3);
  CHECK(game.enemies[2].name == "Bat");
  CHECK(game.enemies[2].stats[ohr::kDodge] == 60);
  CHECK(game.enemies[2].attacks[0] == std::vector{0, 1});
  CHECK(game.enemies[0].element_factors[0] == 2);
  CHECK(game.heroes.at(1).at_level_99[ohr::kAim] == 160);
  CHECK(game.attacks.at(2).elements == std::vector{0});
  CHECK(game.items.at(1).weapon_attack == 1);
  CHECK(game.warnings.empty());
}

TEST_CASE("each hero comes from the format that has it") {
  const ohr::Game game = read_built(game_with_newer_hero());
  CHECK(game.heroes.at(0).name == "Bob");
  const ohr::Hero& hero = game.heroes.at(1);
  CHECK(hero.name == std::string(70, 'x'));
  CHECK(hero.default_level == -1);
  CHECK(hero.weapon == 2);
  CHECK(hero.at_level_0 == ohr::Stats{50, 0, 0, -7});
  CHECK(hero.element_factors[4] == 0.1F);
  CHECK(hero.element_factors[5] == 1);
  const std::vector<ohr::Spell>& spells = hero.spell_lists[1].spells;
  REQUIRE(spells.size() == 2);
  CHECK((spells[0].slot == 2 && spells[0].attack == 1 && spells[0].level == 5));
  CHECK(spells[1].level == -1);
  // 1.8 * 50 * 6250 / 275.222 + 50.1 is 2093.9.
  CHECK(ohr::stats_at_level(hero, 50)[ohr::kHp] == 2094);
  CHECK(ohr::stats_at_level(hero, 99)[ohr::kHp] == 6300);
}

TEST_CASE("an old game's elements and attacks come from its bits") {
  GameBuilder built = towel_game();
  built.upgrades = Words(4);
  built.general.set(95, 3).set(89, 40).set(191, 10);
  built.enemies[0].bit(74, 1).bit(74, 8 + 2).bit(74, 16 + 3).bit(74, 24 + 1);
  built.attacks[0].set(18, 5).bit(20, 60).bit(20, 61).bit(20, 49);
  built.attacks[1].set(18, 5);
  const ohr::Game game = read_built(built);
  CHECK(game.max_level == 99);
  CHECK(game.enemies[0].element_factors ==
        ohr::ElementFactors{1, 2, 0.12F, -1, 1, 1, 1, 1, 1, 1.8F, 1, 1, 1, 1, 1, 1});
  CHECK(game.attacks[0].target_stat == ohr::kMp);
  CHECK(game.attacks[0].randomization == 20);
  CHECK_FALSE(game.attacks[0].ignores_extra_hits);
  CHECK(game.attacks[1].target_stat == ohr::kHp);

  built.general.set(95, 2);
  CHECK_THROWS_WITH(read_built(built), ContainsSubstring("format version is 2"));
}

TEST_CASE("a damaged game is refused with the reason") {
  const std::string file = towel_game().file();
  CHECK_THROWS_WITH(ohr::unlump(""), ContainsSubstring("not an OHRRPGCE game"));
  CHECK_THROWS_WITH(ohr::unlump("PK\3\4"), ContainsSubstring("not an OHRRPGCE game"));
  CHECK_THROWS_WITH(ohr::unlump(file.substr(0, file.size() - 1)),
                    ContainsSubstring("`towel.itm` should have 1440 bytes, but only 1439"));
  CHECK_THROWS_WITH(ohr::unlump(file + "big" + '\0' + "\xff\xff\xff\xff"),
                    ContainsSubstring("should have 4294967295 bytes"));
  CHECK_THROWS_WITH(read_with_lump("towel.gen", "\xfd"), ContainsSubstring("general data"));
  CHECK_THROWS_WITH(read_with_lump("towel.dt1", ""), ContainsSubstring("missing or empty"));
  CHECK_THROWS_WITH(read_with_lump("binsize.bin", Words(26).bytes),
                    ContainsSubstring("record size of 0"));
  CHECK_THROWS_WITH(read_with_lump("heroes.reld", "RELD"), ContainsSubstring("heroes.reld is cut"));
  CHECK_THAT(read_with_lump("towel.dt1", "\1").warnings.at(0), ContainsSubstring("cut off"));

  const std::string heroes = game_with_newer_hero().newer_heroes;
  for (std::size_t size = 0; size < heroes.size(); ++size) {
    CHECK_THROWS_AS(read_with_lump("heroes.reld", heroes.substr(0, size)), InputError);
  }
}

TEST_CASE("a million nested RELOAD nodes take no stack") {
  constexpr std::size_t kDepth = 1'000'000;
  ReloadWriter writer;
  const std::string leaf = writer.node("hero");
  std::string nested;
  for (std::size_t inside = kDepth; inside > 0; --inside) {
    nested += little_endian(3 + 7 * inside, 4) + std::string("\1\0\1", 3);
  }
  CHECK(read_with_lump("heroes.reld", writer.document(nested + leaf)).heroes.size() == 2);
}

TEST_CASE("a game with random damage is refused, or gives a scenario that is not") {
  const std::string file = game_with_newer_hero().file();
  std::mt19937 random(6);
  int imported = 0;
  for (int round = 0; round < 300; ++round) {
    std::string damaged = file;
    for (int i = 0; i <= round / 2; ++i) {
      damaged[random() % file.size()] = static_cast<char>(random());
    }
    ImportedScenario scenario;
    try {
      scenario = ohr::scenario_of(
          ohr::read_game(ohr::unlump(damaged)),
          {.spells = true, .enemies_attack = round % 2 == 0, .fights = round % 3 != 0});
    } catch (const InputError&) {
      continue;
    }
    CHECK_NOTHROW(checked_result(scenario));
    ++imported;
  }
  CHECK((imported > 30 && imported < 300));
}

TEST_CASE("a name loses its icons and keeps its letters") {
  CHECK(ohr::readable_name("\x88Sword ") == "Sword");
  CHECK(ohr::readable_name("\xc1"
                           "Blade") == "Blade");
  CHECK(ohr::readable_name("\xc9lan \x1b") == "Élan");
}

}  // namespace truehit::test
