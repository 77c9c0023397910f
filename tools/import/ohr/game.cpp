#include "tools/import/ohr/game.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "tools/import/ohr/heroes.h"
#include "tools/import/ohr/record.h"

namespace truehit::ohr {
namespace {

constexpr SizeLimit kGameLimit{std::size_t{2048} << 20, "a game"};
constexpr int kOldestFormat = 3;
constexpr int kNewestFormat = 22;
constexpr int kMostElements = 64;
constexpr std::size_t kMostRecords = 32768;  // an id is a signed word
constexpr std::size_t kGeneralHeader = 7;
constexpr std::size_t kGeneralBytes = 1000;
constexpr std::size_t kOldAttackBytes = 80;

// Bits of fixbits.bin. A clear one marks data that the editor has not upgraded.
enum Upgrade : std::uint8_t {
  kLevelCap = 14,
  kHeroElementFloats = 15,
  kElementConditions = 17,
  kEnemyElementFloats = 18,
  kElementCount = 20,
  kMaxLevel = 22,
  kRandomization = 29,
};

// A lump of records that have one size.
struct RecordLump {
  std::string_view bytes;
  std::size_t record_size = 0;

  std::size_t count() const { return (bytes.size() + record_size - 1) / record_size; }
  std::string record(std::size_t id) const {
    std::string padded(bytes.substr(std::min(id * record_size, bytes.size()), record_size));
    padded.resize(record_size);
    return padded;
  }
};

// The stem of the lumps that are named after the game, which need not be the file's name.
std::string lump_prefix(const Lumps& lumps) {
  if (const auto named = lumps.find("archinym.lmp"); named != lumps.end()) {
    return lowered(trimmed(named->second.substr(0, named->second.find('\n'))));
  }
  const auto is_general = [](const auto& lump) { return lump.first.ends_with(".gen"); };
  if (std::ranges::count_if(lumps, is_general) != 1) {
    throw InputError("not an OHRRPGCE game: it has no archinym.lmp, and no single .gen lump.",
                     "Give a .rpg file or a .rpgdir folder.");
  }
  const std::string& name = std::ranges::find_if(lumps, is_general)->first;
  return name.substr(0, name.rfind('.'));
}

class GameReader {
 public:
  explicit GameReader(const Lumps& lumps)
      : lumps_(lumps), prefix_(lump_prefix(lumps)), upgrades_(std::string(lump("fixbits.bin"))) {}

  Game read() && {
    const Record general = general_record();
    read_general(general);
    read_heroes(general.word(35));
    read_attacks(general.word(34));
    const RecordLump enemies = records(required(prefix_ + ".dt1"), record_size(11, 320));
    for (std::size_t id = 0; id < enemies.count(); ++id) {
      game_.enemies.push_back(read_enemy(Record(enemies.record(id))));
    }
    const RecordLump items = records(prefix_ + ".itm", record_size(12, 200));
    if (items.bytes.empty()) game_.warnings.emplace_back("The game has no items, so no weapons.");
    if (lumps_.contains("items.reld")) {
      game_.warnings.emplace_back(
          "The lump `items.reld` is not read. Items come from the older lump, which may be stale.");
    }
    for (std::size_t id = 0; id < items.count(); ++id) {
      game_.items.push_back(read_item(Record(items.record(id))));
    }
    return std::move(game_);
  }

 private:
  bool has(Upgrade upgrade) const { return upgrades_.bit(0, upgrade); }

  std::string_view lump(std::string_view name) const {
    const auto found = lumps_.find(name);
    return found == lumps_.end() ? std::string_view() : found->second;
  }

  std::string required(std::string name) const {
    if (lump(name).empty()) {
      throw damaged_game(
          fmt::format("cut off or incomplete: the lump {} is missing or empty.", backticked(name)));
    }
    return name;
  }

  std::size_t record_size(std::size_t entry, int fallback) const {
    const std::string_view sizes = lump("binsize.bin");
    const int size = sizes.size() / 2 > entry ? Record(std::string(sizes)).word(entry) : fallback;
    if (size < 0 || size % 2 != 0 || (size == 0 && fallback > 0)) {
      throw damaged_game(
          fmt::format("corrupted: binsize.bin gives a record size of {} bytes.", size));
    }
    return size;
  }

  RecordLump records(const std::string& name, std::size_t size) {
    const RecordLump found{lump(name), size};
    if (found.count() > kMostRecords) {
      throw InputError(fmt::format("corrupted: the lump {} has {} records, and the limit is {}.",
                                   backticked(name), found.count(), kMostRecords));
    }
    if (found.bytes.size() % size != 0) {
      game_.warnings.push_back(fmt::format(
          "The lump {} ends inside a record, so it may be cut off. The rest is read as zeros.",
          backticked(name)));
    }
    return found;
  }

  Record general_record() const {
    const std::string name = required(prefix_ + ".gen");
    const std::string_view bytes = lump(name);
    if (bytes.size() < kGeneralHeader + kGeneralBytes || bytes.front() != '\xfd') {
      throw damaged_game(fmt::format(
          "cut off or corrupted: the lump {} is not a game's general data.", backticked(name)));
    }
    return Record(std::string(bytes.substr(kGeneralHeader, kGeneralBytes)));
  }

  void read_general(const Record& general) {
    game_.format_version = general.word(95);
    if (game_.format_version < kOldestFormat) {
      throw InputError(
          fmt::format("its format version is {}, and the oldest that can be read is {}.",
                      game_.format_version, kOldestFormat),
          "Open it in a current OHRRPGCE editor and save it.");
    }
    if (game_.format_version > kNewestFormat) {
      game_.warnings.push_back(
          fmt::format("The game's format version is {}. It is read as {}, the newest known.",
                      game_.format_version, kNewestFormat));
    }
    if (has(kMaxLevel)) game_.max_level = std::clamp(general.word(191), 0, 99);
    if (has(kLevelCap) && general.word(87) > 0) game_.level_cap = general.word(87);
    game_.has_level_up_bug = general.bit(101, 9);
    game_.damage_cap = std::max(general.word(63), 0);
    game_.stat_caps = general.stats(65);
    const int elements = has(kElementCount) ? general.word(89) : 16;
    game_.element_count = elements < 1 ? kMostElements : std::min(elements, kMostElements);
    // General bits 16 to 47 start at word 177.
    game_.zero_damage_when_immune = general.bit(177, 26 - 16);
    game_.ignores_extra_hits = general.bit(177, 29 - 16);
    game_.floors_stats_at_zero = general.bit(177, 43 - 16);
  }

  // A game may hold some of its heroes in each format.
  void read_heroes(int last_id) {
    const bool has_newer = lumps_.contains("heroes.reld");
    const std::string name = prefix_ + ".dt0";
    const RecordLump older = records(has_newer ? name : required(name), record_size(10, 636));
    const std::size_t count = has_newer ? std::max(last_id + 1, 0) : older.count();
    for (std::size_t id = 0; id < count; ++id) {
      game_.heroes.push_back(
          read_hero(Record(older.record(id)), game_.element_count, has(kHeroElementFloats)));
    }
    if (has_newer) read_newer_heroes(lump("heroes.reld"), game_);
  }

  // An attack starts in the .dt6 lump and goes on in attack.bin.
  void read_attacks(int last_id) {
    const RecordLump starts = records(required(prefix_ + ".dt6"), kOldAttackBytes);
    const std::size_t rest_size = record_size(0, 0);
    const RecordLump rests = rest_size > 0 ? records("attack.bin", rest_size) : RecordLump{};
    if (rest_size > 0 && rests.bytes.empty()) {
      game_.warnings.emplace_back("The lump `attack.bin` is missing. It is read as zeros.");
    }
    const std::size_t count = std::max<std::size_t>(std::max(last_id + 1, 0), starts.count());
    for (std::size_t id = 0; id < count; ++id) {
      game_.attacks.push_back(read_attack(Record(starts.record(id) + rests.record(id))));
    }
  }

  // The arguments are the words that hold the chain's parts.
  static Chain read_chain(const Record& record, int attack, int rate, int condition, int bits) {
    const bool has_test = record.word(condition) != 0;
    return {.attack = record.word(attack) - 1,
            .rate = record.word(rate),
            .is_conditional = has_test || record.bit(bits, 0),
            .is_switched_off = !has_test && record.bit(bits, 4),
            .skips_delay = record.bit(bits, 1),
            .is_nonblocking = record.bit(bits, 2)};
  }

  Attack read_attack(const Record& record) const {
    // Before version 4, bits 2, 21 to 58 and 60 to 63 held junk, or had other meanings.
    const bool is_early = game_.format_version < 4;
    const auto flag = [&](int bit) { return !is_early && record.bit(20, bit); };
    const auto all_flags = [&](int first, int last) {
      while (first <= last && flag(first)) ++first;
      return first > last;
    };
    const int usual_randomization = flag(61) ? 0 : 20;
    Attack attack{.name = record.text(26, record.word(24), 10),
                  .target_class = record.word(3),
                  .target_setting = record.word(4),
                  .target_stat = is_early ? kHp : record.word(18),
                  .aim_math = record.word(6),
                  .damage_math = record.word(5),
                  .base_attack = record.word(7),
                  .base_defence = record.word(58),
                  .extra_damage = record.word(11),
                  .hits = record.word(17),
                  .randomization = has(kRandomization) ? record.word(337) : usual_randomization,
                  .instead_chain = read_chain(record, 111, 113, 112, 116),
                  .chain = read_chain(record, 12, 13, 101, 104),
                  .else_chain = read_chain(record, 105, 107, 106, 110),
                  .cures = record.bit(20, 0),
                  .divides_among_targets = record.bit(20, 1),
                  .ignores_extra_hits = flag(49),
                  .only_shows_damage = flag(51),
                  .resets_stat_first = flag(57),
                  .can_be_zero = flag(62),
                  .limited_to_stat = record.bit(65, 19),
                  .ignores_damage_cap = record.bit(65, 34),
                  .castable_in_battle = !record.bit(65, 25),
                  .transforms_enemy = record.word(118) > 0,
                  // By flight, by victory or by a loss.
                  .ends_battle = flag(63) || record.bit(65, 21) || record.bit(65, 22),
                  .bars_every_enemy_slot = all_flags(37, 44),
                  .bars_every_hero_slot = all_flags(45, 48),
                  .chains_only_on_hit = record.bit(65, 7),
                  .picks_own_target = record.word(4) == 3 || record.word(19) > 0,
                  .stores_target = flag(52),
                  .forgets_stored_targets = flag(53),
                  .has_delay = record.word(16) > 0 || record.word(319) > 0,
                  .is_nonblocking = record.bit(65, 20)};
    if (attack.target_stat == kHp && record.bit(20, 60)) attack.target_stat = kMp;
    for (int status = 1; status <= 4; ++status) attack.can_fail |= record.bit(65, status);
    for (int element = 0; element < game_.element_count; ++element) {
      const bool is_old = element < 16;
      if (is_old ? record.bit(20, 5 + element) : record.bit(65, 64 + element)) {
        attack.elements.push_back(element);
      }
      attack.can_fail |= has(kElementConditions) ? record.word(121 + 3 * element) != 0
                                                 : is_old && flag(21 + element);
    }
    return attack;
  }

  Enemy read_enemy(const Record& record) const {
    Enemy enemy{.name = record.text(1, record.word(0), 16),
                .stats = record.stats(62),
                .harmed_by_cure = record.bit(74, 54),
                .dies_without_boss = record.bit(74, 58) && !record.bit(74, 56),
                .untargetable_by_heroes = record.bit(74, 61)};
    if (has(kEnemyElementFloats)) {
      enemy.element_factors = record.factors(239, game_.element_count);
    } else {
      enemy.element_factors = record.factors_from_bits(74, game_.element_count);
      // The eight enemy types became elements 8 to 15.
      for (int element = 8; element < std::min(game_.element_count, 16); ++element) {
        if (record.bit(74, 16 + element)) enemy.element_factors[element] = 1.8F;
      }
    }
    for (std::size_t slot = 0; slot < 15; ++slot) {
      const int attack = record.word(92 + slot) - 1;
      if (attack >= 0) enemy.attacks[slot / 5].push_back(attack);
    }
    return enemy;
  }

  // Newer editors keep a bit for each slot, and leave the one slot of word 49 as it once was. Bit
  // 15 is set on what they convert, so an item that they took out of every slot is not 0 either.
  static Slots read_slots(const Record& record) {
    if (const int bits = record.word(239); bits != 0) return static_cast<std::uint16_t>(bits);
    const int slot = record.word(49) - 1;
    return slot >= 0 && slot < static_cast<int>(Slots().size()) ? Slots().set(slot) : Slots();
  }

  static Item read_item(const Record& record) {
    Item item{.name = record.text(1, record.word(0), 8),
              .slots = read_slots(record),
              .weapon_attack = record.word(48) - 1,
              .bonuses = record.stats(54),
              .battle_attack = record.word(47) - 1};
    for (std::size_t hero = 0; hero < item.wearers.size(); ++hero) {
      item.wearers[hero] = record.bit(66, hero);
    }
    return item;
  }

  const Lumps& lumps_;
  std::string prefix_;
  Record upgrades_;
  Game game_;
};

}  // namespace

Game read_game(const Lumps& lumps) {
  return GameReader(lumps).read();
}

Game load_game(const std::filesystem::path& path, const Files& files) {
  try {
    const bool is_folder = files.kind(path) == Files::Kind::kFolder;
    return read_game(is_folder ? read_lump_folder(path, files)
                               : unlump(files.read(path, kGameLimit)));
  } catch (const InputError& error) {
    Diagnostic fault = error.diagnostics().front();
    if (fault.place.file.empty()) fault.place.file = path.string();
    throw InputError(std::vector{fault});
  }
}

}  // namespace truehit::ohr
