#include <array>
#include <sstream>

#include "tests/import/battle_logs.h"
#include "tests/support/catch.h"
#include "tests/support/gzipped.h"

namespace truehit::test {
namespace {

using ExportCells = std::map<std::string, std::string>;

// The destroyer's first strike in the sample battle of poi's.
ExportCells torpedo_cut_in() {
  ExportCells cells{{"日付", "2024/05/01 21:46:40"}, {"マス", "マップ:2-3 セル:14"}};
  std::istringstream pairs(
      R"(自陣形=単縦陣;敵陣形=複縦陣;自触接=Night recon;敵触接=;自照明弾=1;敵照明弾=
自探照灯.位置=2;敵探照灯.位置=;開始=昼戦開始;攻撃艦=自軍;砲撃種別=3;クリティカル=1;ダメージ=7;かばう=0
艦隊種類=通常艦隊;敵艦隊種類=通常艦隊;艦名1=a;艦名2=b;艦名3=c;艦名4=;艦名5=;艦名6=)");
  for (std::string line; std::getline(pairs, line);) {
    std::istringstream rest(line);
    for (std::string pair; std::getline(rest, pair, ';');) {
      cells[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
    }
  }
  const std::vector<std::array<std::string, 3>> ships{
      {"編成順", "2", "1"},    {"ID", "1", "1503"},
      {"Lv", "98", "1"},       {"疲労", "40", ""},
      {"残耐久", "32", "80"},  {"最大耐久", "32", "80"},
      {"残燃料", "12", ""},    {"最大燃料", "15", "0"},
      {"残弾薬", "16", ""},    {"最大弾薬", "20", "0"},
      {"火力", "60", "76"},    {"雷装", "114", "45"},
      {"装甲", "50", "70"},    {"回避", "88", "0"},
      {"運", "40", "0"},       {"装備1.名前", "Torpedo", "Enemy gun"},
      {"装備1.改修", "6", ""}, {"装備2.名前", "Torpedo", "Enemy gun"},
      {"装備2.改修", "6", ""}, {"装備3.名前", "Searchlight", ""},
      {"装備3.改修", "0", ""}, {"装備4.名前", "", ""},
      {"装備5.名前", "", ""},  {"装備6.名前", "Lookouts", ""},
      {"装備6.改修", "0", ""}};
  for (const auto& [heading, attacker, target] : ships) {
    cells["攻撃艦." + heading] = attacker;
    cells["防御艦." + heading] = target;
  }
  return cells;
}

// An export with a row for each set of changes. The columns are in no order of the program's.
std::string export_with(const std::vector<ExportCells>& rows, char separator = ',') {
  std::string header = "\xEF\xBB\xBFNo.";
  std::string body;
  int number = 0;
  for (ExportCells cells : rows) {
    cells.merge(torpedo_cut_in());
    body += std::to_string(++number);
    for (const auto& [heading, cell] : cells) {
      if (number == 1) header.append(1, separator) += heading;
      body.append(1, separator) += cell;
    }
    body += "\r\n";
  }
  return header + "\r\n" + body;
}

std::string one_row_with(const ExportCells& changes = {}, char separator = ',') {
  return export_with(std::vector<ExportCells>(1, changes), separator);
}

std::string renamed(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("an export gives the row that poi's record of the same strike does") {
  const char separator = GENERATE(',', ';', '\t', '|');
  const auto expected = import_texts({sample_battle().dump()}).rows.at(3);
  CHECK(import_texts({one_row_with({}, separator)}).rows.at(0) == expected);
  CHECK(import_texts({gzipped(one_row_with({}, separator))}).rows.at(0) == expected);

  const std::string english = one_row_with({{"自陣形", "Line Ahead"},
                                            {"敵陣形", "Double Line"},
                                            {"艦隊種類", "Normal Fleet"},
                                            {"敵艦隊種類", "Normal Fleet"},
                                            {"自触接", "Owl"},
                                            {"攻撃艦.装備1.名前", "Long Lance"},
                                            {"防御艦.装備1.名前", "Abyssal Gun"}},
                                           separator);
  const ImportedStrikes log =
      import_texts({renamed(renamed(english, "日付", "Date"), "マス", "Node")},
                   R"({"equipment": {"Torpedo": "Long Lance", "Night recon": "Owl"}})");
  CHECK(log.rows.at(0) == expected);
}

TEST_CASE("what an export holds reaches its column") {
  const auto [changes, heading, cell] = GENERATE(table<ExportCells, std::string, std::string>({
      {ExportCells{{"開始", "夜戦開始"}}, "battle.night_only", "1"},
      {ExportCells{{"艦隊種類", "水上部隊"}}, "battle.combined", "1"},
      {ExportCells{{"艦隊種類", "Carrier TF"}}, "battle.combined", "1"},
      {ExportCells{{"敵艦隊種類", "連合艦隊"}}, "battle.combined", "1"},
      {ExportCells{{"敵陣形", "第三警戒航行序列"}}, "target.formation", "cf3"},
      {ExportCells{{"自陣形", "Fourth Cruising Formation"}}, "attacker.formation", "cf4"},
      {ExportCells{{"自陣形", "警戒陣"}}, "attacker.formation", "vanguard_bottom"},
      {ExportCells{{"自陣形", "警戒陣"}, {"艦名4", "d"}}, "attacker.formation", "vanguard_top"},
      {ExportCells{{"敵探照灯.位置", "3"}}, "enemy.searchlight", "1"},
      {ExportCells{{"自探照灯.位置", "0"}}, "searchlight", "0"},
      {ExportCells{{"敵照明弾", "0"}}, "enemy.star_shell", "0"},
      {ExportCells{{"かばう", "1"}}, "covered", "1"},
      {ExportCells{{"かばう", "1.0"}}, "covered", "1"},
      {ExportCells{{"防御艦.装備3.名前", "Enemy boiler"}}, "target.evasion", "57"},
      {ExportCells{{"攻撃艦.装備1.名前", "Long Lance"}}, "left_out", "unknown_gear"},
      {ExportCells{{"自触接", "Owl"}}, "left_out", "unknown_gear"},
  }));
  const ImportedStrikes log = import_texts({one_row_with(changes)});
  CAPTURE(heading, log.errors);
  CHECK(log.column(heading) == cell);
}

TEST_CASE("a name that two items share goes by what the enemy is known to carry") {
  const ExportCells by_enemy{
      {"攻撃艦", "敵軍"},        {"攻撃艦.ID", "1503"},     {"攻撃艦.装備1.名前", "Enemy gun"},
      {"攻撃艦.装備2.名前", ""}, {"攻撃艦.装備3.名前", ""}, {"攻撃艦.装備6.名前", ""},
      {"防御艦.ID", "2"},        {"防御艦.疲労", "49"},     {"防御艦.残燃料", "9"},
      {"防御艦.最大燃料", "45"}, {"防御艦.残弾薬", "7"},    {"防御艦.最大弾薬", "70"},
      {"防御艦.装備1.名前", ""}, {"防御艦.装備2.名前", ""}};
  const ImportedStrikes log = import_texts({one_row_with(by_enemy)});
  CHECK_THAT(log.column("attacker.gear"), ContainsSubstring(R"("id":1501)"));
  CHECK(log.column("attacker.luck") == "20");
  CHECK(log.column("target.fuel") == "20");
  CHECK(log.column("star_shell") == "0");
  CHECK(log.column("left_out") == "-");

  // The tables give this enemy no gun, and the two of that name differ in accuracy.
  ExportCells unsure = by_enemy;
  unsure["攻撃艦.ID"] = "1505";
  unsure["攻撃艦.装備2.名前"] = "Enemy gun";
  CHECK(import_texts({one_row_with(unsure)}).column("attacker.gear") == "[]");
}

TEST_CASE("an export without searchlight columns says that none was assumed") {
  const ImportedStrikes log = import_texts({renamed(one_row_with(), "自探照灯.位置", "other")});
  CHECK(log.column("searchlight") == "0");
  CHECK_THAT(log.notes, ContainsSubstring("Assumed no searchlight for 1 strike"));
}

TEST_CASE("a Zuiun cut-in lights only the later ships of its own battle") {
  const ExportCells zuiun{{"砲撃種別", "200"}};
  const ExportCells third{{"攻撃艦.編成順", "3"}};
  const ExportCells next_node{{"攻撃艦.編成順", "3"}, {"マス", "マップ:2-3 セル:15"}};
  const ImportedStrikes log = import_texts({export_with({zuiun, zuiun, third, next_node})});
  CHECK(log.column("after_zuiun") == "0 0 1 0");
  CHECK(log.column("battle") == "1 1 1 2");
}

TEST_CASE("exports that overlap, in one file or in two, count each battle once") {
  const std::string first = one_row_with();
  const std::string both = export_with({ExportCells(), ExportCells{{"日付", "2024/05/02"}}});
  CHECK(import_texts({first, both}).column("left_out") == "- duplicate -");
  CHECK(import_texts({first + both}).column("left_out") == "- duplicate -");
}

TEST_CASE("a filtered, sorted or cut-off copy of an export adds no strike") {
  const ExportCells a{{"ダメージ", "1"}};
  const ExportCells b{{"ダメージ", "2"}};
  const ExportCells c{{"ダメージ", "3"}};
  const auto left_out = [](const std::vector<ExportCells>& first,
                           const std::vector<ExportCells>& second) {
    std::string apart = import_texts({export_with(first), export_with(second)}).column("left_out");
    CHECK(import_texts({export_with(first) + export_with(second)}).column("left_out") == apart);
    return apart;
  };
  CHECK(left_out({a, b, c}, {a, c}) == "- - - duplicate duplicate");
  CHECK(left_out({a, b, c}, {c, a, b}) == "- - - duplicate duplicate duplicate");
  CHECK(left_out({a, b}, {a, b, c}) == "- - duplicate duplicate -");
  CHECK(left_out({a, a}, {a, a, a}) == "- - duplicate duplicate -");
  CHECK(left_out({a, b}, {{{"ダメージ", "1"}, {"日付", "2024/05/02"}}}) == "- - -");
}

TEST_CASE("an export whose misses were filtered out gets a note") {
  const auto notes = [](const std::vector<ExportCells>& rows) {
    return import_texts({export_with(rows)}).notes;
  };
  const auto has_note = ContainsSubstring("No normal attack misses in 1 export (0)");
  std::vector<ExportCells> rows(20, ExportCells{{"砲撃種別", "0"}});
  CHECK_THAT(notes(rows), has_note);
  rows.back()["クリティカル"] = "0";
  CHECK_THAT(notes(rows), !has_note);
  rows.pop_back();
  CHECK_THAT(notes(rows), !has_note);
  CHECK_THAT(notes(std::vector<ExportCells>(20)), !has_note);  // a cut-in never shows a miss
}

TEST_CASE("a sorted export gets a note, and its equal strikes are no duplicates") {
  const ExportCells first{{"ダメージ", "0"}, {"砲撃回数", "0"}};
  const ExportCells second{{"ダメージ", "0"}, {"砲撃回数", "1"}};
  ExportCells by_twin = first;
  by_twin["攻撃艦.編成順"] = "3";
  const std::string in_order = export_with({first, second, by_twin});
  const ImportedStrikes sorted = import_texts(
      {renamed(renamed(renamed(in_order, "\n1,", "\n9,"), "\n2,", "\n8,"), "\n3,", "\n7,")});
  CHECK(sorted.column("left_out") == "- - -");
  CHECK_THAT(sorted.notes, ContainsSubstring("not in the order of `No.` in 1 export"));
  CHECK(import_texts({in_order + in_order}).summary.reordered.count == 0);
}

TEST_CASE("a bad row of an export is named, and the other rows are kept") {
  const auto [heading, message] = GENERATE(table<std::string, std::string>({
      {"クリティカル", "(`クリティカル`): expected a whole number from 0 to 2"},
      {"自陣形", "(`自陣形`): expected a formation"},
      {"開始", "(`開始`): expected `夜戦開始`"},
      {"攻撃艦", "(`攻撃艦`): expected `自軍`"},
      {"敵照明弾", "(`敵照明弾`): expected a whole number from 0 to 12"},
      {"かばう", "(`かばう`): expected a whole number from 0 to 1"},
      {"艦隊種類", "(`艦隊種類`): expected a type of fleet"},
  }));
  const ImportedStrikes log =
      import_texts({export_with({ExportCells(), ExportCells{{heading, "Secret"}}, ExportCells()})});
  CHECK_THAT(log.errors, ContainsSubstring("0:3: column") && ContainsSubstring(message) &&
                             !ContainsSubstring("Secret"));
  CHECK(log.summary.bad_rows == 1);
  CHECK(log.rows.size() == 2);
}

TEST_CASE("an export that is cut off anywhere in its last row keeps the rows before it") {
  const std::string whole = export_with({ExportCells(), ExportCells()});
  const std::size_t last_row = whole.rfind("\n2,") + 1;
  for (std::size_t cut = last_row + 1; cut < last_row + 120; cut += 7) {
    const ImportedStrikes log = import_texts({whole.substr(0, cut)});
    CHECK_THAT(log.errors, ContainsSubstring("it is cut off"));
    CHECK(log.rows.size() == 1);
  }
  const ImportedStrikes quoted = import_texts({renamed(whole, "\n2,", "\n\"2,")});
  CHECK_THAT(quoted.errors, ContainsSubstring("this quote is never closed"));
  CHECK(quoted.rows.size() == 1);
}

TEST_CASE("an export of day battles is refused for the column that it lacks") {
  const ImportedStrikes log = import_texts({renamed(one_row_with(), ",開始", ",巡目")});
  CHECK_THAT(log.errors, ContainsSubstring("no column is `開始`. Export night battles"));
  CHECK(log.summary.bad_files == 1);
}

}  // namespace truehit::test
