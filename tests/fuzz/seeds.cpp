#include "tests/fuzz/seeds.h"

#include <fmt/format.h>

#include <filesystem>

#include "engine/commands/run/checkpoint/format.h"
#include "tests/support/game_builder.h"
#include "tests/support/gzipped.h"
#include "tests/support/paths.h"
#include "tests/support/stored.h"

namespace truehit::fuzz {
namespace {

namespace fs = std::filesystem;

std::string project_file(const fs::path& path) {
  return test::read_file(test::source_dir() / path);
}

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes += {c, '\0'};
  return bytes;
}

Tally tally_of(const std::vector<double>& values) {
  Tally tally{.trials = values.size() + 1, .cut_off = 1, .outputs = {{}, {}}};
  tally.outputs[1].add(values);
  return tally;
}

}  // namespace

// Between them they use the whole language. Each is short, so that a change to it counts.
std::vector<std::string> rule_seeds() {
  return {
      std::string(kSeedRule),
      as_utf16("output x = dice(2, 6) # a remark\r\n"),
      "output x = floor(uniform(0, 3) * 2.5 - uniform(1, 2))",
      "output x = clamp(normal(1, 2) + 3, 0, 5)\noutput y = normal(0, 1) < 0.5",
      "let u = uniform(-1, 4)\noutput x = if u < 2 then abs(u) else 1 given u > 0",
      "output x = mod(randint(-5, 9) * 3, randint(2, 4)) - min(dice(2, 3), 4, 5)",
      "output x = f32(sqrt(randint(1, 4)) / 3) + pow(2, chance(25%))",
      "let a = randint(0, 5)\noutput x = dice(a, 4) >= randint(a, 7) or not a in [1, 2]",
      "output x = sum(randint(1, i) for i in 1..dice(1, 3))",
      "output y = any(chance(1 / i) for i in 2..3)",
      R"(input a: int 1..9 = 3 within 2..
input b: real = a / 4
require b < 1, "too high"
output x = chance(b) and a != 2
formula x = b)",
      R"(var n = 0
var hp = 6
while hp > 0 and n < 5 limit 9 {
  n += 1
  hp -= randint(0, 3)
}
output n = n given hp <= 0)",
      R"(var x = 1
for i in 1..2 {
  while chance(0.3) limit 3 { x = x * 2 + i }
}
output x = x)",
      R"(fn f(a, b) {
  var c = a
  if chance(0.5) { c += b } else if a > 1 { c = -c } else { c = 0 }
  return c
}
output x = f(randint(1, 3), 0.5) * f(2, true))",
      R"(let k = match randint(-1, 4) {
  -1, 0 => "a"
  1..2 => "b"
  else => "c"
}
output k = k
output x = k == "a")",
      "use \"ohr-aim\"",
      "output x = floor((randint(-9, 200) * 0.7 + dice(2, 9) / 3) * 1.5 - 0.1)",
      "output x = floor(randint(-300, 300) / 7) + round(randint(0, 99) * 0.5)",
      "input gear: list of { size: int = 2, on: bool }\nfn f() = sum(g.size * g.on for g in gear)",
      "output x = sum(highest(pool(randint(2, 4), 6), 3)) - min(lowest(pool(2, 3)))",
      "let g = counts(deal(3, [2 for k in 1..3]))\noutput x = g[1] == 2 and len(g) > 1",
      "let d = pool(3, 4)\noutput x = sum(v / 2 for v in d if v > 1) given all(v != 3 for v in d)",
      "let d = [randint(0, 2) for i in 1..3]\noutput x = max(v * 2 for v in d)\noutput y = 1 in d",
      "output x = pick([1, 5, 2], [0.5, randint(0, 2), 3]) + pick([2, 7]) * explode(3)",
      "var n = 1\nwhile not chance(0.2) { n += 1 }\noutput n = n",
      R"(var hp = [3, 2]
while any(h > 0 for h in hp) {
  hp[pick([i for i in 1..2 if hp[i] > 0])] -= randint(0, 2)
}
output x = hp[1])",
      R"(input t: list of list of int 0..9 = [[1, 2], [3]]
fn f(xs) = if chance(0.5) then xs else [x + 1 for x in xs]
output x = sum(f(t[randint(1, len(t))])))",
  };
}

std::vector<std::string> scenario_seeds() {
  return {
      R"({"rule": "ohr-wiki", "inputs": {"aim": 20, "dodge": "16"}, "claims": [{"of": "hit", "min": "50%"}]})",
      R"json({"rule": ["input gear: list of { size: int 1..9 = 2 }", "input p: real = 1",
"output hit = chance(p / (1 + sum(item.size for item in gear)))"],
"inputs": {"gear": [{"size": "3"}, {}]}, "seed": 2, // a remark
"sweep": {"p": {"from": 0.1, "to": "30%", "step": 0.1}},
"claims": [{"of": "hit", "is": "p / 6"}, {"of": "hit", "about": "3.3%", "expect": "refuted"}]})json",
      R"json({"name": "Dice", "rule": ["input a.n: int = 2", "input b: real = 1", "output x = dice(a.n, 4) * b"],
"trials": 1e3, "note": ["a", "b"], "cases": [
{"name": "one", "inputs": {"a": {"n": 1}}, "claims": [{"of": "x", "value": 2, "is": 0.25}]},
{"sweep": {"a.n": [1, 3], "b": {"from": 1, "to": 2}}, "claims": [{"of": "x", "max": 9}]}]})json",
      R"json({"rule": ["input s: \"a\" | \"b\"", "input t: bool = true",
"output k = if chance(0.5) and t then s else \"c\""], /* a remark */
"sweep": {"s": ["A", "b"], "t": ["yes", 0],}, "claims": [{"of": "k", "value": "c", "about": "0.50"}]})json",
      R"json({"rule": ["input w: real = 1", "output x = w * uniform(0, uniform(1, 2))"],
"description": "Unsolved", "sweep": {"w": [0.5, 2, 3]},
"claims": [{"of": "x", "is": "w * 0.75"}, {"of": "x", "min": 0, "max": 5}]})json",
      R"json({"rule": ["input deck: list of int 0..4", "input ships: list of { hp: int, guns: list of real = [hp] }",
"output x = sum(deal(2, deck)) + sum(pick(ships).guns)"],
"inputs": {"deck": [1, "2", 0], "ships": [{"hp": 3}, {"hp": 1, "guns": [0.5, 2]}]}})json",
  };
}

std::vector<std::string> log_seeds() {
  const std::string attempts =
      "zone,aim,edge,lucky,stance,hit,damage,kind\n"
      "1,80,0.25,yes,rush,1,4,cut\n"
      "1,20,50%,no,\"guard\",0,,bruise\n"
      "2,20,0.5,no,guard,true,2,cut\n";
  const std::string json_lines =
      R"({"zone": 1, "aim": 80, "hit": true, "damage": 3, "kind": "cut", "foe": {"hp": 9}})"
      "\n"
      R"({"zone": 1, "aim": 30, "hit": false, "damage": null, "kind": "bruise"})";
  return {
      attempts, as_utf16(attempts),
      "sep=;\r\nNight tests\r\nZone;Edge;Hit;Damage;Kind;Trials\r\n1;0,25;1;2;cut;1\r\n",
      "zone\taim\thit\tdamage\tkind\ttrials\n1\t70\t1\t3\tcut\t1200\n1\t70\t0\t2\tbruise\t500\n",
      json_lines};
}

std::vector<std::string> gzip_seeds() {
  const std::string log = log_seeds().front();
  return {test::gzipped(log), test::gzipped(log, Z_NO_COMPRESSION) + test::gzipped("") + '\0'};
}

std::vector<std::string> game_seeds() {
  return {test::towel_game().file(), test::game_with_newer_hero().file()};
}

std::vector<std::string> deck_seeds() {
  const std::string deck = project_file("scenarios/samples/deck.txt");
  std::string address = "https://example.com/?predeck=";
  for (const unsigned char byte : std::string_view(R"({"version":4,"f1":{"s1":{"id":"1"}}})")) {
    address += fmt::format("%{:02X}", byte);
  }
  return {deck, address};
}

std::vector<std::string> master_seeds() {
  return {project_file("scenarios/samples/start2.txt")};
}

std::vector<std::string> sortie_seeds() {
  return {R"({"f1": {"s1": {"id": 1, "lv": 120, "hp": 37, "ar": 50, "ev": 90, "spi": [{"ev": 1}]},
    "s2": {"id": 2, "items": {"i1": {"id": 2, "rf": 3}, "ix": {"id": 5, "ac": 0}}}},
    "s": {"c": [{"c": 4, "pf": 1, "ef": 6, "f1": {"s": [{"id": 1503, "items": [{"id": 501}]}]}}]}})"};
}

std::vector<std::string> table_seeds() {
  std::string merged;
  for (const char* name : {"enemy", "enemyEquipment", "ship"}) {
    const std::string table = project_file(fmt::format("scenarios/samples/tables/{}.txt", name));
    merged += fmt::format("{},", table.substr(1, table.rfind('}') - 1));
  }
  return {"{" + merged + "}"};
}

std::vector<std::string> battle_request_seeds() {
  return {"Raider, Picket elite、1505\nenemy.ships[3]=none\n2:1=Torpedo★6; 1:x=129\n",
          "cell:4\nenemy.ships[*].gear=Enemy gun,502\nfleet.ships[2].hp=9\n2:5=none\n"};
}

std::vector<std::string> poi_seeds() {
  const std::string battle = project_file("scenarios/samples/poi-battle.txt");
  std::string helped = battle;
  helped.insert(helped.find(R"("api_hougeki")"),
                R"("api_active_deck": [1, 2], "api_escape_idx": [2],
"api_ship_ke_combined": [1501], "api_ship_lv_combined": [1], "api_e_nowhps_combined": [24],
"api_e_maxhps_combined": [24], "api_eSlot_combined": [[501]], "api_eParam_combined": [[1, 2, 3, 4]],
"api_n_support_info": {"api_support_hourai": {"api_damage": [0, 9.1]},
  "api_support_airatack": {"api_stage3": {"api_edam": [3]}, "api_stage3_combined": {"api_edam": [2]}}},
"api_friendly_battle": {"api_hougeki": {"api_at_eflag": [0], "api_at_list": [0], "api_sp_list": [0],
  "api_df_list": [[6]], "api_cl_list": [[1]], "api_damage": [[5]]}},)");
  return {battle, helped};
}

std::vector<std::string> observer_seeds() {
  std::string rows = project_file("scenarios/samples/night-export.csv");
  rows.resize(rows.find("\n4,") + 1);
  return {rows};
}

std::vector<std::string> translation_seeds() {
  return {R"({"version": "1", "equipment": {"Main gun": "Big gun", "Enemy gun": "Big gun"}})"};
}

std::vector<std::string> result_seeds() {
  constexpr std::string_view kMembers = R"("trials": 200, "inputs": {"aim": 60, "stance": "rush"})";
  return {test::result_json(kSeedRule, kMembers, true),
          test::result_json(kSeedRule, kMembers, false)};
}

std::vector<std::string> checkpoint_seeds() {
  return {checkpoint::header_bytes({kSeedFingerprint}) +
          checkpoint::record_bytes({0, 0}, tally_of({0, 1})) +
          checkpoint::record_bytes({1, 2}, tally_of({-2.5}))};
}

std::vector<std::string> tally_seeds() {
  return {ByteWriter().tally(tally_of({0, 1, 1})).bytes(),
          ByteWriter().tally(tally_of({-2.5, 0.1, 1e30})).bytes()};
}

}  // namespace truehit::fuzz
