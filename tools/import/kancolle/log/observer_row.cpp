#include "tools/import/kancolle/log/observer_row.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit::kancolle {
namespace {

struct FormationName {
  Formation formation;
  std::string_view japanese;
  std::string_view english;  // in lower case
};

constexpr std::array<FormationName, 10> kFormationNames{{
    {Formation::kLineAhead, "単縦陣", "line ahead"},
    {Formation::kDoubleLine, "複縦陣", "double line"},
    {Formation::kDiamond, "輪形陣", "diamond"},
    {Formation::kEchelon, "梯形陣", "echelon"},
    {Formation::kLineAbreast, "単横陣", "line abreast"},
    {Formation::kVanguard, "警戒陣", "vanguard"},
    {Formation::kCruising1, "第一警戒航行序列", "first cruising formation"},
    {Formation::kCruising2, "第二警戒航行序列", "second cruising formation"},
    {Formation::kCruising3, "第三警戒航行序列", "third cruising formation"},
    {Formation::kCruising4, "第四警戒航行序列", "fourth cruising formation"},
}};

constexpr int kExportedSlots = 6;
constexpr int kLastPosition = 12;

// The numbers in a name such as "マップ:5-3 セル:9".
std::vector<int> numbers_in(std::string_view text) {
  std::vector<int> numbers;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_digit(text[at])) continue;
    if (at == 0 || !is_digit(text[at - 1])) numbers.push_back(0);
    numbers.back() = std::min(10 * numbers.back() + (text[at] - '0'), kMostId);
  }
  return numbers;
}

// What the tables say that an enemy carries, in the order of its slots. Empty if they do not say.
std::vector<int> usual_gear(const Tables& tables, int ship) {
  const auto enemy = tables.enemies.find(ship);
  if (enemy == tables.enemies.end()) return {};
  std::vector<int> ids;
  if (const auto& gear = enemy->second.gear) {
    ids.reserve(gear->size());
    for (const EnemyItem& item : *gear) ids.push_back(item.id.value_or(0));
  }
  return ids;
}

}  // namespace

ObserverRow::ObserverRow(std::string name, const logs::Record& header, const GameData& data,
                         const GearNames& gear_names)
    : name_(std::move(name)),
      header_line_(header.line),
      width_(header.cells.size()),
      data_(data),
      gear_names_(gear_names) {
  for (std::size_t column = 0; column < width_; ++column) {
    const std::string& heading = header.cells[column];
    columns_.emplace(heading == "Date" ? "日付" : heading == "Node" ? "マス" : heading, column);
  }
}

void ObserverRow::check_width() const {
  if (record.cells.size() == width_) return;
  throw InputError(
      Place{name_, record.line},
      fmt::format("this row has {} cells, but the header has {}: it is {}.", record.cells.size(),
                  width_, record.cells.size() < width_ ? "cut off" : "corrupt"));
}

// Exports that were joined end to end repeat their header, with a byte order mark before it.
bool ObserverRow::is_header() const {
  return text(kDamageHeading) == kDamageHeading;
}

void ObserverRow::fail(std::string_view heading, const std::string& expected) const {
  throw InputError(Place{name_, record.line},
                   fmt::format("column {} (`{}`): expected {}.", columns_.find(heading)->second + 1,
                               heading, expected));
}

const std::string& ObserverRow::text(std::string_view heading) const {
  const auto column = columns_.find(heading);
  if (column != columns_.end()) return record.cells[column->second];
  throw MissingHeading(Place{name_, header_line_}, fmt::format("no column is `{}`.", heading),
                       "Export night battles from ElectronicObserver, and keep every column.");
}

std::string_view ObserverRow::text_if_any(std::string_view heading) const {
  return has(heading) ? std::string_view(text(heading)) : std::string_view();
}

int ObserverRow::whole(std::string_view heading, int low, int high) const {
  const std::optional<double> value = parse_number(text(heading));
  if (!value || *value < low || *value > high || *value != std::floor(*value)) {
    fail(heading, fmt::format("a whole number from {} to {}", low, high));
  }
  return static_cast<int>(*value);
}

int ObserverRow::whole_if_any(std::string_view heading, int high) const {
  return text_if_any(heading).empty() ? 0 : whole(heading, 0, high);
}

bool ObserverRow::is_combined(std::string_view heading) const {
  const std::string type = lowered(text(heading));
  const auto has_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [&](auto word) { return type.find(word) != type.npos; });
  };
  if (has_any({"通常艦隊", "normal fleet", "single fleet"})) return false;
  if (has_any({"連合", "部隊", "combined", "carrier", "surface", "transport"})) return true;
  fail(heading, "a type of fleet, such as `通常艦隊` or `Normal Fleet`");
}

LoggedBattle ObserverRow::battle() const {
  const std::string& start = text("開始");
  if (start != "夜戦開始" && start != "昼戦開始") fail("開始", "`夜戦開始` or `昼戦開始`");
  LoggedBattle battle{.time = text("日付") + ' ' + text("マス"),
                      .is_night_only = start == "夜戦開始",
                      .is_combined = is_combined("敵艦隊種類") || is_combined("艦隊種類"),
                      .logs_searchlights = has("自探照灯.位置") && has("敵探照灯.位置")};
  if (const std::vector<int> place = numbers_in(text("マス")); place.size() == 3) {
    battle.world = place[0];
    battle.map = place[1];
    battle.node = place[2];
  }
  return battle;
}

LoggedFleet ObserverRow::fleet(bool is_enemy) const {
  const std::string side = is_enemy ? "敵" : "自";
  const std::string formation = lowered(text(side + "陣形"));
  const auto named = std::ranges::find_if(kFormationNames, [&](const FormationName& name) {
    return formation == name.japanese || formation == name.english;
  });
  if (named == kFormationNames.end()) {
    fail(side + "陣形", "a formation, such as `単縦陣` or `Line Ahead`");
  }
  // Each is the position of the ship that lit it, so a 0 is a blank that someone filled in.
  const std::string star_shell = side + "照明弾";
  LoggedFleet fleet{
      .formation = named->formation,
      .star_shell = !text(star_shell).empty() && whole(star_shell, 0, kLastPosition) > 0,
      .searchlight = whole_if_any(side + "探照灯.位置", kLastPosition) > 0};
  if (const std::string& recon = text(side + "触接"); !recon.empty()) {
    if (const std::optional<int> id = gear_names_.find(recon, is_enemy)) {
      fleet.recon = &data_.master.items.at(*id);
    } else {
      fleet.unknown_recon = backticked(recon);
    }
  }
  return fleet;
}

void ObserverRow::read_gear(const std::string& prefix, LoggedShip& ship) const {
  std::vector<std::pair<std::string_view, int>> held;  // names and stars
  for (int slot = 1; slot <= kExportedSlots; ++slot) {
    const std::string& name = text(fmt::format("{}装備{}.名前", prefix, slot));
    if (name.empty()) continue;
    const std::string stars = fmt::format("{}装備{}.改修", prefix, slot);
    held.emplace_back(name, text(stars).empty() ? 0 : whole(stars, 0, kMostStars));
  }
  const std::vector<int> usual = usual_gear(data_.tables, ship.id);
  for (std::size_t slot = 0; slot < held.size(); ++slot) {
    std::optional<int> id = gear_names_.find(held[slot].first, is_enemy_id(ship.id), usual);
    // An enemy's id fixes its gear, whatever a translation calls that.
    if (!id && usual.size() == held.size() && usual[slot] != 0) id = usual[slot];
    if (id) {
      add_item(ship, *id, held[slot].second, data_.master);
    } else {
      ship.unknown_item = backticked(held[slot].first);
    }
  }
}

// The export does not say how a ship began the battle, so a player's is taken to be protected.
LoggedShip ObserverRow::ship(const std::string& prefix, bool is_enemy) const {
  const auto stat = [&](const char* heading, int most) {
    return std::max(0, whole(prefix + heading, -most, most));
  };
  LoggedShip ship{.id = whole(prefix + "ID", 1, kMostId),
                  .position = whole(prefix + "編成順", 1, kLastPosition),
                  .is_protected = !is_enemy,
                  .level = whole(prefix + "Lv", 1, kMostStat),
                  .hp = stat("残耐久", kMostHp),
                  .max_hp = stat("最大耐久", kMostHp),
                  .firepower = stat("火力", kMostPower),
                  .torpedo = stat("雷装", kMostPower),
                  .armour = stat("装甲", kMostPower)};
  ship.is_flagship = ship.position == 1 || (ship.position == kFirstEscort &&
                                            is_combined(is_enemy ? "敵艦隊種類" : "艦隊種類"));
  if (!is_enemy) {
    ship.luck = stat("運", kMostStat);
    ship.evasion = stat("回避", kMostStat);
    ship.morale = whole(prefix + "疲労", 0, kMostMorale);
    ship.fuel = percent_left(stat("残燃料", kMostPower), stat("最大燃料", kMostPower));
    ship.ammo = percent_left(stat("残弾薬", kMostPower), stat("最大弾薬", kMostPower));
  }
  read_gear(prefix, ship);
  look_up_ship(ship, data_);
  return ship;
}

Strike ObserverRow::strike() const {
  const std::string& side = text("攻撃艦");
  if (side != "自軍" && side != "敵軍") fail("攻撃艦", "`自軍` or `敵軍`");
  const bool is_by_enemy = side == "敵軍";
  Strike strike{.is_by_enemy = is_by_enemy,
                .kind = whole(kKindHeading, 0, kMostId),
                .flag = whole("クリティカル", 0, 2),
                .damage = whole(kDamageHeading, 0, kMostDamage),
                .number_in_attack = whole_if_any("砲撃回数", kMostStat),
                .is_covered = whole_if_any("かばう", 1) == 1,
                .attacker = ship("攻撃艦.", is_by_enemy),
                .target = ship("防御艦.", !is_by_enemy),
                .own_fleet = fleet(is_by_enemy),
                .target_fleet = fleet(!is_by_enemy)};
  // Only vanguard needs the size. Six ships are named, and seven have the same top half as six.
  if (strike.own_fleet.formation == Formation::kVanguard) {
    for (int place = 1; place <= 6; ++place) {
      if (!text(fmt::format("艦名{}", place)).empty()) strike.own_fleet.size = place;
    }
  }
  return strike;
}

}  // namespace truehit::kancolle
