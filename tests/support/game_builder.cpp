#include "tests/support/game_builder.h"

#include <algorithm>
#include <bit>

namespace truehit::test {
namespace {

std::string joined(const std::vector<Words>& records, std::size_t from = 0,
                   std::size_t size = std::string::npos) {
  std::string bytes;
  for (const Words& record : records) bytes += record.bytes.substr(from, size);
  return bytes;
}

std::string varying(std::size_t value) {
  std::string bytes(1, static_cast<char>(value % 64));
  for (value /= 64; value > 0; value /= 128) {
    bytes.back() = static_cast<char>(bytes.back() | 0x80);
    bytes += static_cast<char>(value % 128);
  }
  return bytes;
}

}  // namespace

std::string little_endian(std::uint64_t value, int width) {
  std::string bytes;
  for (int i = 0; i < width; ++i, value /= 256) bytes += static_cast<char>(value % 256);
  return bytes;
}

Words& Words::set(std::size_t word, int value) {
  bytes.replace(2 * word, 2, little_endian(value, 2));
  return *this;
}

Words& Words::set(std::size_t first_word, std::initializer_list<int> values) {
  for (const int value : values) set(first_word++, value);
  return *this;
}

Words& Words::bit(std::size_t word, std::size_t number) {
  char& byte = bytes.at(2 * word + number / 8);
  byte = static_cast<char>(byte | 1 << number % 8);
  return *this;
}

Words& Words::real(std::size_t word, float value) {
  bytes.replace(2 * word, 4, little_endian(std::bit_cast<std::uint32_t>(value), 4));
  return *this;
}

Words& Words::text(std::size_t length_word, std::size_t first_word, std::string_view characters) {
  for (const unsigned char character : characters) set(first_word++, character);
  return set(length_word, static_cast<int>(characters.size()));
}

GameBuilder::GameBuilder() {
  general.set(95, 22).set(89, 16).set(191, 99);
  for (const int upgrade : {14, 15, 17, 18, 20, 22}) upgrades.bit(0, upgrade);
}

Words& GameBuilder::hero(std::string_view name, int weapon, std::initializer_list<int> stats) {
  general.set(35, static_cast<int>(heroes.size()));
  Words& record = heroes.emplace_back(858).text(0, 1, name).set(22, weapon).set(23, stats);
  for (int element = 0; element < 16; ++element) record.real(301 + 2 * element, 1);
  return record;
}

Words& GameBuilder::enemy(std::string_view name, std::initializer_list<int> stats) {
  Words& record = enemies.emplace_back(744).text(0, 1, name).set(62, stats);
  for (int element = 0; element < 16; ++element) record.real(239 + 2 * element, 1);
  return record;
}

Words& GameBuilder::attack(std::string_view name, int aim_math) {
  return attacks.emplace_back(80 + 632).text(24, 26, name).set(6, aim_math).set(17, 1);
}

Words& GameBuilder::item(std::string_view name, int worn_as, std::initializer_list<int> bonuses) {
  return items.emplace_back(480).text(0, 1, name).set(49, worn_as).set(54, bonuses);
}

std::map<std::string, std::string> GameBuilder::lumps() const {
  std::map<std::string, std::string> all{
      {"archinym.lmp", "Towel\r\ntruehit\r\n"},
      {"binsize.bin", Words(26).set(0, 632).set(10, {858, 744, 480}).bytes},
      {"fixbits.bin", upgrades.bytes},
      {"towel.gen", '\xfd' + std::string(6, '\0') + general.bytes},
      {"towel.dt0", joined(heroes)},
      {"towel.dt1", joined(enemies)},
      {"towel.dt6", joined(attacks, 0, 80)},
      {"attack.bin", joined(attacks, 80)},
      {"towel.itm", joined(items)}};
  if (!newer_heroes.empty()) all["heroes.reld"] = newer_heroes;
  return all;
}

std::string lump_bytes(std::string_view name, std::string_view data) {
  return std::string(name) + '\0' + little_endian(data.size() >> 16, 2) +
         little_endian(data.size(), 2) + std::string(data);
}

std::string GameBuilder::file() const {
  std::string bytes;
  for (const auto& [name, data] : lumps()) bytes += lump_bytes(name, data);
  return bytes;
}

GameBuilder towel_game() {
  GameBuilder game;
  game.attack("Swing", 0);
  game.attack("Lunge", 2).set(5, 2);
  game.attack("Spark", 4).set(7, 1).bit(20, 5);
  game.item("Stick", 1, {}).set(48, 1);
  game.item("Pike", 1, {0, 0, 10}).set(48, 2);
  game.item("Goggles", 2, {0, 0, 0, 15});
  game.hero("Bob", 0, {80, 900, 0, 0, 30, 200, 20, 120, 8, 90, 10, 60});
  game.hero("Ada", 1, {60, 700, 20, 300, 18, 150, 24, 160, 6, 70, 14, 90, 25, 220}).set(47, {3, 1});
  game.enemy("Towel", {100, 0, 14, 12, 10, 16}).set(92, 1).real(239, 2);
  game.enemy("Slime", {40, 0, 10, 8, 4, 4}).set(92, 1);
  game.enemy("Bat", {25, 0, 12, 20, 2, 60, 0, 12}).set(92, {1, 2});
  return game;
}

GameBuilder marsh_game() {
  GameBuilder game;
  game.attack("Swing", 0);
  game.attack("Thrust", 0).set(111, {3, 0, 10});
  game.attack("Skewer", 3).set(11, 100);
  game.attack("Stab", 0).set(12, {5, 50}).bit(65, 7);
  game.attack("Twist", 3).set(11, -50);
  game.item("Club", 1, {0, 0, 2}).set(48, 1).set(66, 0b011);
  game.item("Pike", 1, {0, 0, 4}).set(48, 2).set(66, 0b011);
  game.item("Dirk", 1, {}).set(48, 4).set(66, 0b100);
  game.hero("Bob", 0, {80, 900, 0, 0, 22, 850, 20, 300, 8, 90, 10, 60});
  game.hero("Ada", 1, {60, 700, 0, 0, 20, 860, 24, 360, 6, 70, 14, 90});
  game.hero("Cy", 2, {50, 600, 0, 0, 19, 840, 30, 400, 5, 60, 20, 120});
  game.enemy("Newt", {260, 0, 14, 12, 10, 16}).set(92, 1);
  game.enemy("Wisp", {220, 0, 10, 20, 4, 90}).set(92, 1);
  game.enemy("Golem", {400, 0, 30, 10, 72, 4}).set(92, 1);
  return game;
}

std::string ReloadWriter::encode(std::string_view name, const std::string& value,
                                 const std::vector<std::string>& children) {
  if (std::ranges::count(names_, name) == 0) names_.emplace_back(name);
  std::string body = varying(std::ranges::find(names_, name) - names_.begin() + 1) + value +
                     varying(children.size());
  for (const std::string& child : children) body += child;
  return little_endian(body.size(), 4) + body;
}

std::string ReloadWriter::node(std::string_view name, const std::vector<std::string>& children) {
  return encode(name, std::string(1, '\0'), children);
}

std::string ReloadWriter::number(std::string_view name, int value,
                                 const std::vector<std::string>& children) {
  const bool is_small = value >= -128 && value < 128;
  return encode(name, (is_small ? '\1' : '\3') + little_endian(value, is_small ? 1 : 4), children);
}

std::string ReloadWriter::real(std::string_view name, double value) {
  return encode(name, '\5' + little_endian(std::bit_cast<std::uint64_t>(value), 8), {});
}

std::string ReloadWriter::text(std::string_view name, std::string_view value) {
  return encode(name, '\6' + varying(value.size()) + std::string(value), {});
}

std::string ReloadWriter::document(const std::string& root) const {
  std::string bytes = "RELD\1" + little_endian(13, 4) + little_endian(13 + root.size(), 4) + root +
                      varying(names_.size());
  for (const std::string& name : names_) bytes += varying(name.size()) + name;
  return bytes;
}

GameBuilder game_with_newer_hero() {
  ReloadWriter w;
  const auto stats = [&](std::string_view name, int hp) {
    return w.node(name, {w.number("stat", 0, {w.number("value", hp)}),
                         w.number("stat", 3, {w.number("value", -7)}),
                         w.number("stat", 99, {w.number("value", 1)})});
  };
  const std::string spells =
      w.node("spells", {w.number("spell", 2, {w.number("attack", 1), w.number("learnlev", 5)}),
                        w.number("spell", 3, {w.number("attack", 2), w.node("itemlearn")})});
  const std::string hero =
      w.number("hero", 1,
               {w.text("name", std::string(70, 'x')), w.number("default_weapon", 2),
                stats("stats_at_zero", 50), stats("stats_at_max", 6300),
                w.node("elements", {w.number("element", 4, {w.real("damage", 0.1)})}),
                w.node("spell_lists", {w.number("list", 1, {w.text("name", "Runes"), spells})})});
  GameBuilder game = towel_game();
  game.newer_heroes = w.document(w.node("heroes", {hero}));
  return game;
}

}  // namespace truehit::test
