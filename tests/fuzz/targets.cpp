#include "tests/fuzz/targets.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <future>
#include <sstream>
#include <stdexcept>

#include "engine/commands/fit/fit.h"
#include "engine/commands/run/checkpoint/format.h"
#include "engine/commands/run/claims.h"
#include "engine/commands/run/result_file/read.h"
#include "engine/evaluate/evaluation.h"
#include "engine/report/reports.h"
#include "engine/rule/compile.h"
#include "engine/scenario/keys.h"
#include "engine/scenario/load.h"
#include "engine/text/decode.h"
#include "engine/text/gzip.h"
#include "tests/fuzz/checked_run.h"
#include "tests/fuzz/seeds.h"
#include "tests/support/gzipped.h"
#include "tests/support/memory_files.h"
#include "tests/support/paths.h"
#include "tests/support/replay.h"
#include "tests/support/run_scenario.h"
#include "tools/import/kancolle/battle/battle.h"
#include "tools/import/kancolle/log/import.h"
#include "tools/import/ohr/import.h"

namespace truehit::fuzz {
namespace {

constexpr std::uint64_t kTrials = 200;

// An option that depends on the input alone, so that a finding repeats.
template <class Options>
auto chosen_by(const std::string& bytes, const Options& options) {
  return options[bytes.size() % options.size()];
}

const Format& format_for(const std::string& bytes) {
  return format_named(chosen_by(bytes, format_names()));
}

template <class Result>
void write_reports(const std::string& bytes, const Result& result) {
  std::ostringstream out;
  write_report(out, result, format_for(bytes), {});
  write_report(out, result, format_named("json"), {});
}

// Rules and scenarios name other files. These two keep a mutated name from leading to any.
const std::filesystem::path& empty_folder() {
  static const test::TempDir folder;
  return folder.path();
}

void refuse_paths(const std::string& rule) {
  std::istringstream lines(rule);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t name = line.find('"', line.find("use"));
    if (line.find_first_of("/\\", name) != std::string::npos) throw InputError("it names a path");
  }
}

// Sound input may ask for hours of work, so it is interrupted as a user would.
template <class Work>
void for_a_moment(const Work& work) {
  std::atomic<bool> stop = false;
  auto done = std::async(std::launch::async, [&] { work(stop); });
  done.wait_for(std::chrono::milliseconds(100));
  stop = true;
  done.get();
}

void consume_rule(const std::string& bytes) {
  const std::string text = decode_text(bytes);
  refuse_paths(text);
  const auto rule = std::make_shared<const Rule>(compile_rule({"fuzz.rule", text}, empty_folder()));
  write_reports(bytes, RulesResult{.rule = *rule});
  if (rule->outputs.empty()) return;
  for_a_moment([&](const std::atomic<bool>& stop) {
    test::replay_trials(*rule, 20, stop);
    run_and_check({.name = "fuzz", .rule = rule, .entries = {{.trials = kTrials}}},
                  format_for(bytes), stop);
  });
}

void consume_scenario(const std::string& bytes) {
  const std::string text = decode_text(bytes);
  const JsonDocument json("fuzz.json", text);
  if (const auto rule = json.root().find("rule")) {
    const std::string lines = read_lines(*rule);
    refuse_paths(rule->is(JsonKind::kString) ? "use \"" + lines : lines);
  }
  const Scenario read = parse_scenario(text, empty_folder() / "fuzz.json", {.trials = kTrials});
  const Case last = read.make_case(read.case_count() - 1);
  Evaluation evaluation(*read.rule, last.inputs);
  evaluation.program();
  evaluation.evaluate_formulas();
  claim_targets(*read.rule, last);
  if (read.case_count() > 20) return;
  for_a_moment(
      [&](const std::atomic<bool>& stop) { run_and_check(read, format_for(bytes), stop); });
}

void consume_log(const std::string& bytes) {
  static const std::array questions{FitRequest{.outcome = "hit"},
                                    FitRequest{.outcome = "hit", .unknown = {"scale"}},
                                    FitRequest{.outcome = "hit", .against = {"scale=0.5"}},
                                    FitRequest{.outcome = "damage"}, FitRequest{.outcome = "kind"}};
  FitRequest request = chosen_by(bytes, questions);
  request.subject = {{"fuzz.rule"}};
  request.log = "fuzz.csv";
  request.by = {request.outcome == "kind" ? "stance" : "kind"};
  request.where = {"zone=1"};
  const test::MemoryFiles files({{"fuzz.rule", std::string(kSeedRule)}, {"fuzz.csv", bytes}});
  write_reports(bytes, fit(request, {.threads = 1}, {.files = &files}));
}

// A checksum keeps most mutations from the log's reader, which has the target above.
void consume_gzip(const std::string& bytes) {
  constexpr SizeLimit kLimit{1 << 20, "a fuzzed file"};
  decode_text(gunzip_if_compressed(bytes, "fuzz.gz", kLimit));
  if (bytes.size() <= kLimit.bytes &&
      gunzip_if_compressed(test::gzipped(bytes), "packed.gz", kLimit) != bytes) {
    throw std::logic_error("bytes changed when they were packed and unpacked");
  }
  if (!bytes.starts_with("\x1F\x8B")) throw InputError("it is not gzip");
}

void consume_game(const std::string& bytes) {
  std::ostringstream out;
  write_text(out, ohr::contents_of(ohr::read_game(ohr::unlump(bytes))));
}

// An import compiles rules, which would slow the target above many times over.
void consume_import(const std::string& bytes) {
  const ohr::Game game = ohr::read_game(ohr::unlump(bytes));
  // Mutations seldom change a game's length, so each way of pairing is tried.
  for (const bool enemies_attack : {false, true}) {
    checked_result(ohr::scenario_of(
        game, {.spells = true, .enemies_attack = enemies_attack, .fights = enemies_attack}));
  }
  checked_result(ohr::scenario_of(game, {.levels = {0, 1}, .all_attacks = true, .fights = true}));
}

void import_fleet(const std::string& deck, const std::string& master) {
  checked_result(kancolle::scenario_of(kancolle::read_deck("deck", decode_text(deck)),
                                       kancolle::read_master("master", decode_text(master)), {}));
}

void consume_deck(const std::string& bytes) {
  static const std::string master = master_seeds().front();
  import_fleet(bytes, master);
}

void consume_master(const std::string& bytes) {
  static const std::string deck = deck_seeds().front();
  import_fleet(deck, bytes);
}

// A mutated deck, table or request meets sound samples of the other two.
void import_battle(const std::string& deck, const std::string& table,
                   const kancolle::ImportRequest& request) {
  static const kancolle::Master master = kancolle::read_master("master", master_seeds().front());
  const test::MemoryFiles files({{"data/enemy.json", table},
                                 {"data/enemyEquipment.json", table},
                                 {"data/ship.json", table},
                                 {"data/equipment.json", table}});
  checked_result(kancolle::battle_of(
      kancolle::read_deck("deck", decode_text(deck), kancolle::DeckUse::kBattle), master,
      kancolle::read_tables("data", {.files = &files}), request));
}

void consume_sortie(const std::string& bytes) {
  static const std::string table = table_seeds().front();
  import_battle(bytes, table, {.enemies = {"sortie"}, .swaps = {"1:1=1"}});
}

void consume_table(const std::string& bytes) {
  static const std::string deck = sortie_seeds().front();
  import_battle(deck, bytes, {.enemies = {"Raider,1501"}});
}

// The first line lists the enemies. Each other is an assignment if it has a dot, and else a swap.
void consume_battle_request(const std::string& bytes) {
  static const std::string deck = sortie_seeds().front();
  static const std::string table = table_seeds().front();
  kancolle::ImportRequest request;
  std::istringstream lines(bytes);
  for (std::string line; std::getline(lines, line);) {
    const bool has_dot = line.find('.') != std::string::npos;
    (request.enemies.empty() ? request.enemies
     : has_dot               ? request.set
                             : request.swaps)
        .push_back(line);
  }
  import_battle(deck, table, request);
}

// A complaint is thrown, since an import would go on from it.
void import_log(const std::string& bytes, const std::string& translation) {
  static const std::string master = master_seeds().front();
  static const std::string enemies =
      test::read_file(test::source_dir() / "scenarios/samples/tables/enemy.txt");
  const test::MemoryFiles files(
      {{"log", bytes}, {"master", master}, {"data/enemy.json", enemies}, {"names", translation}});
  std::ostringstream out;
  kancolle::import_logs({{"log"}, "master", "data", "names", true}, out,
                        [](const InputError& error) { throw InputError(error.diagnostics()); }, {},
                        {.files = &files})
      .notes();
}

void consume_battle_log(const std::string& bytes) {
  static const std::string translation = translation_seeds().front();
  import_log(bytes, translation);
}

void consume_translation(const std::string& bytes) {
  static const std::string log = observer_seeds().front();
  import_log(log, bytes);
}

void consume_result(const std::string& bytes) {
  static const std::array seeds{parse_results("exact.json", result_seeds().front()),
                                parse_results("rolled.json", result_seeds().back())};
  const Results read = parse_results("fuzz.json", decode_text(bytes));
  for (const Results& sound : seeds) {
    write_reports(bytes, compare_results(sound, read));
    write_reports(bytes, compare_results(read, sound));
  }
}

void consume_checkpoint(const std::string& bytes) {
  const checkpoint::Contents contents = checkpoint::read_contents(bytes);
  for (const auto& [step, extent] : contents.records) {
    checkpoint::read_record(bytes.substr(extent.offset, extent.size), contents.header.format);
  }
}

// What a checkpoint's records hold. Their checksums keep the target above from getting this far.
void consume_tally(const std::string& bytes) {
  const Tally tally = ByteReader(bytes).tally();
  if (ByteReader(ByteWriter().tally(tally).bytes()).tally() != tally) {
    throw std::logic_error("a tally changed when it was written and read again");
  }
  Tally merged = ByteReader(tally_seeds().front()).tally();
  merged.merge(tally);
  for (const OutputTally& output : merged.outputs) {
    if (output.n() > 0) output.moments.mean();
    if (output.n() > 1) output.moments.variance();
  }
}

constexpr std::array kTargets{
    Target{"rule", consume_rule, rule_seeds},
    Target{"scenario", consume_scenario, scenario_seeds},
    Target{"log", consume_log, log_seeds},
    Target{"gzip", consume_gzip, gzip_seeds},
    Target{"game", consume_game, game_seeds},
    Target{"import", consume_import, game_seeds},
    Target{"deck", consume_deck, deck_seeds},
    Target{"master", consume_master, master_seeds},
    Target{"sortie", consume_sortie, sortie_seeds},
    Target{"table", consume_table, table_seeds},
    Target{"battle", consume_battle_request, battle_request_seeds},
    Target{"poi", consume_battle_log, poi_seeds},
    Target{"observer", consume_battle_log, observer_seeds},
    Target{"translation", consume_translation, translation_seeds},
    Target{"result", consume_result, result_seeds},
    Target{"checkpoint", consume_checkpoint, checkpoint_seeds},
    Target{"tally", consume_tally, tally_seeds},
};

}  // namespace

std::span<const Target> targets() {
  return kTargets;
}

}  // namespace truehit::fuzz
