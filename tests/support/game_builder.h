// Writes small OHRRPGCE games, byte by byte, apart from the code that reads them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace truehit::test {

// A record of 16-bit words. Each setter returns the record, so that calls chain.
struct Words {
  explicit Words(std::size_t byte_count) : bytes(byte_count, '\0') {}

  Words& set(std::size_t word, int value);
  Words& set(std::size_t first_word, std::initializer_list<int> values);
  Words& bit(std::size_t word, std::size_t number);
  Words& real(std::size_t word, float value);
  Words& text(std::size_t length_word, std::size_t first_word, std::string_view characters);

  std::string bytes;
};

// A game in the newest format, with 16 elements, that starts out empty.
struct GameBuilder {
  GameBuilder();

  // Stats are HP, MP, Atk, Aim, Def, Dodge and so on. A hero's are (level 0, level 99) pairs.
  Words& hero(std::string_view name, int weapon, std::initializer_list<int> stats);
  Words& enemy(std::string_view name, std::initializer_list<int> stats);
  Words& attack(std::string_view name, int aim_math);
  Words& item(std::string_view name, int worn_as, std::initializer_list<int> bonuses);

  std::map<std::string, std::string> lumps() const;
  std::string file() const;

  Words general{1000};
  Words upgrades{4};
  std::vector<Words> heroes;
  std::vector<Words> enemies;
  std::vector<Words> attacks;
  std::vector<Words> items;
  std::string newer_heroes;  // heroes.reld, if it is not empty
};

std::string lump_bytes(std::string_view name, std::string_view data);

// The game of scenarios/samples/towel.rpg.
GameBuilder towel_game();

// The game of scenarios/samples/marsh.rpg, which has chains and a choice of weapons.
GameBuilder marsh_game();

// The towel game, but hero 1 is in heroes.reld, and hero 0 only in the older lump.
GameBuilder game_with_newer_hero();

class ReloadWriter {
 public:
  std::string node(std::string_view name, const std::vector<std::string>& children = {});
  std::string number(std::string_view name, int value,
                     const std::vector<std::string>& children = {});
  std::string real(std::string_view name, double value);
  std::string text(std::string_view name, std::string_view value);
  std::string document(const std::string& root) const;

 private:
  std::string encode(std::string_view name, const std::string& value,
                     const std::vector<std::string>& children);

  std::vector<std::string> names_;
};

std::string little_endian(std::uint64_t value, int width);

}  // namespace truehit::test
