// `truehit import kancolle-log` as a user runs it: folders, exit statuses and real logs.
#include <fmt/format.h>

#include "tests/import/battle_logs.h"
#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/gzipped.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

std::string battle_at(int time) {
  nlohmann::json battle = sample_battle();
  battle["time"] = time;
  return battle.dump();
}

// In `line`, `import` is the command with the sample's data, which is in $SAMPLES.
CommandResult run_with_samples(const TempDir& folder, const std::string& line) {
  return run_shell(R"(import() { truehit import kancolle-log --master "$SAMPLES/start2.txt" )"
                   R"(--data "$SAMPLES/tables" "$@"; }; )" +
                       line,
                   {.folder = folder.path(),
                    .environment = {"SAMPLES=" + (source_dir() / "scenarios/samples").string()}});
}

}  // namespace

TEST_CASE("real battle logs read as another reader found them") {
  const std::filesystem::path shared = shared_dir() / "kancolle";
  SKIP_UNLESS(exists(shared / "logs"), "there is no ../shared");
  const auto expected = nlohmann::json::parse(read_file(shared / "logs/expected.json"));
  const ImportedStrikes log =
      import_strikes({.paths = {shared / "logs"},
                      .master = shared / "samples/master/api_start2.trimmed.json",
                      .data = shared / "data",
                      .all = true});
  CHECK(log.errors.empty());
  std::size_t next = 0;
  for (const auto& file : expected.items()) {
    for (const nlohmann::json& strike : file.value().at("strikes")) {
      const auto& row = log.rows.at(next++);
      const auto number = [&](const char* heading) { return std::stoi(row.at(heading)); };
      CHECK(row.at("file") == std::filesystem::path(file.key()).filename());
      CHECK((row.at("left_out") == "exercise") == file.value().at("exercise").get<bool>());
      CHECK(strike == nlohmann::json{{"side", row.at("side")},
                                     {"attacker", number("attacker.id")},
                                     {"target", number("target.id")},
                                     {"kind", row.at("attack")},
                                     {"flag", number("flag")},
                                     {"damage", number("damage")},
                                     {"target_hp", number("target.hp")},
                                     {"attacker_position", number("attacker.position")},
                                     {"target_position", number("target.position")},
                                     {"covered", number("covered") == 1}});
    }
  }
  CHECK(next == log.rows.size());
}

TEST_CASE("poi's real logs bear out the study, and its factor for a double attack", "[long]") {
  const std::filesystem::path shared = shared_dir() / "kancolle";
  SKIP_UNLESS(exists(shared / "logs"), "there is no ../shared");
  const TempDir folder;
  const auto run = [&](const std::string& line) {
    return run_shell(line, {.folder = folder.path(), .environment = {"K=" + shared.string()}});
  };
  REQUIRE(run(R"(truehit import kancolle-log "$K/logs/poi" --data "$K/data" --out strikes.csv )"
              R"(--master "$K/samples/master/api_start2.trimmed.json")")
              .status == 0);
  const std::string fit = "truehit fit kancolle-night-logged strikes.csv --outcome ";
  CHECK(run(fit + "seen").status == 0);
  CHECK(run(fit + "damage").status == 0);
  const auto interval =
      nlohmann::json::parse(run(fit + "seen --unknown mod_cutin.double_attack --format json").out)
          .at("unknowns")
          .at("mod_cutin.double_attack")
          .at("interval");
  CHECK(interval.at(0).get<double>() < 1.1);
  CHECK(interval.at(1).get<double>() > 1.1);
  CHECK(interval.at(1).get<double>() < 1.71);  // what the flags would give, taken as hits
}

TEST_CASE("invalid JSON in a folder is an error only if it could be poi's") {
  const TempDir folder;
  folder.write("logs/1.json", battle_at(1));
  folder.write("logs/api_start2.json", sample_text("start2.txt"));
  folder.write("logs/lines.json", "{}\n{}\n");
  const CommandResult others = run_with_samples(folder, "import logs");
  CHECK(others.status == 0);
  CHECK_THAT(others.err,
             ContainsSubstring("2 files of another kind (api_start2.json, lines.json)"));

  folder.write("logs/renamed.json", battle_at(2).substr(0, 900));
  const CommandResult cut = run_with_samples(folder, "import logs");
  CHECK(cut.status == 2);
  CHECK_THAT(cut.err, ContainsSubstring("error: logs/renamed.json"));
}

TEST_CASE("a file that is no battle log is refused for what it is") {
  const std::string rows = sample_text("night-export.csv");
  const std::vector<std::pair<std::string, std::string>> faults{
      {"PK\x03\x04...", "unpack the archive"},
      {"", "it is empty"},
      {rows.substr(0, rows.find('\n') - 1), "has no rows"},
      {"No.,??,??\n1,2,3\n", "if it saves as UTF-8"},
      {import_texts({battle_at(1)}).csv, "imported already"}};
  for (const auto& fault : faults) {
    CHECK_THAT(import_texts({fault.first}).errors, ContainsSubstring(fault.second));
  }
}

TEST_CASE("a folder's logs are read in order, and what else it holds is passed over") {
  const TempDir folder;
  folder.write("Secret/b/4.json", battle_at(4));
  folder.write("Secret/a/3.json", battle_at(3));
  folder.write("Secret/2.json.gz", gzipped(battle_at(2)));
  folder.write("Secret/1.json", battle_at(1));
  folder.write("Secret/trash/5.json", battle_at(5));
  folder.write("Secret/index11.csv.gz", "broken");
  folder.write("Secret/settings.json", "{}");
  const std::string files = " | cut -d, -f1 | uniq | xargs";
  const CommandResult result = run_with_samples(folder, "import Secret" + files);
  CHECK(result.out == "file 1.json 2.json.gz 3.json 4.json\n");
  CHECK_THAT(result.err, ContainsSubstring("1 file of another kind (settings.json)") &&
                             ContainsSubstring("2 paths unread"));
  CHECK(run_with_samples(folder, "import Secret/[0-9it]*" + files).out ==
        "file 1.json 2.json.gz\n");

  // The second time, the folder holds the first one's output.
  const std::string again = "import Secret --out Secret/strikes.csv";
  CHECK(run_with_samples(folder, again + " && " + again).status == 0);
  CHECK_THAT(read_file(folder.path() / "Secret/strikes.csv"), !ContainsSubstring("Secret"));
}

TEST_CASE("a bad file is named and fails the import, but the other files are written") {
  const std::string packed = gzipped(battle_at(2));
  const std::vector<std::pair<std::string, std::string>> faults{
      {battle_at(2).substr(0, 900), "cut off"},
      {packed.substr(0, packed.size() / 2), "cut off"},
      {std::string(packed).replace(packed.size() - 8, 4, "oops"), "corrupt"},
      {gzipped(std::string((16 << 20) + 1, ' '), 1), "once unpacked, is 16 MB"},
      {"", "it is empty"},
      {"[]", "expected one of poi's battles"}};
  for (const auto& fault : faults) {
    const TempDir folder;
    folder.write("logs/1.json", battle_at(1));
    folder.write("logs/2.json.gz", fault.first);
    folder.write("logs/3.json", battle_at(3));
    const CommandResult result = run_with_samples(folder, "import logs --out strikes.csv");
    CHECK(result.status == 2);
    CHECK_THAT(result.err, ContainsSubstring("error: logs/2.json.gz") &&
                               ContainsSubstring(fault.second) &&
                               ContainsSubstring("Imported 10 strikes"));
    CHECK(std::ranges::count(read_file(folder.path() / "strikes.csv"), '\n') == 11);
  }
}

TEST_CASE("an import that has nothing to write, or would overwrite a log, changes no file") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"bad.json", "there is no strike to write: 1 file could not be read"},
      {"exercise.json", "add --all"},
      {"good.json missing", "missing: there is no such file"},
      {"good.json out.csv", "would overwrite the input"},
      {".", "would overwrite the input"},
  }));
  const TempDir folder;
  nlohmann::json exercise = sample_battle();
  exercise["type"] = "Pratice";
  folder.write("exercise.json", exercise.dump());
  folder.write("good.json", battle_at(1));
  folder.write("bad.json", "{");
  const std::string earlier = sample_text("night-export.csv");
  folder.write("out.csv", earlier);
  const CommandResult result = run_with_samples(folder, "import --out out.csv " + arguments);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring(message));
  CHECK(read_file(folder.path() / "out.csv") == earlier);
}

TEST_CASE("a file's name stays text in a spreadsheet") {
  const TempDir folder;
  folder.write("logs/=1+1,夜.json", battle_at(1));
  const std::string csv = run_with_samples(folder, "import logs").out;
  CHECK(csv.starts_with("\xEF\xBB\xBF"));
  CHECK_THAT(csv, ContainsSubstring("\n\"'=1+1,夜.json\",1,"));
}

TEST_CASE("an export reads the same after a spreadsheet has saved it in another encoding") {
  const TempDir folder;
  const std::string rows = R"(head -n 3 "$SAMPLES/night-export.csv" | tail -c +4 | )";
  const CommandResult plain = run_with_samples(folder, rows + "import -");
  CHECK(plain.status == 0);
  for (const char* encoding : {"CP932", "UTF-16"}) {
    const std::string line = fmt::format("{}iconv -f UTF-8 -t {} | import -", rows, encoding);
    CHECK(run_with_samples(folder, line).out == plain.out);
  }
}

TEST_CASE("one import serves both rules, with or without the strikes that are left out") {
  const std::string fit =
      GENERATE("kancolle-night-logged - --outcome seen", "kancolle-night-logged - --outcome damage",
               "kancolle-night-hit - --outcome hit --where attack=normal");
  const CommandResult result =
      run_with_samples(TempDir(), R"(import - --all < "$SAMPLES/poi-battle.txt" | truehit fit )" +
                                      fit + " --where left_out=");
  CAPTURE(result.err);
  CHECK_THAT(result.out, ContainsSubstring("Not refuted"));
}

TEST_CASE("a slip on the way from a log or a deck gets the next step") {
  const auto [line, advice] = GENERATE(table<std::string, std::string>({
      {"import 1.json --all --out a.csv 2> notes; truehit fit kancolle-night-logged a.csv "
       "--outcome seen",
       "Add --where left_out= "},
      {"import 1.json | truehit fit kancolle-night-logged - --outcome seen "
       "--unknown target.fuel=0..80%",
       "Write 80 for 80 out of 100"},
      {"import 1.json --out a.csv.gz", "Try --out a.csv\n"},
      {"tar czf a.tar.gz 1.json; import a.tar.gz", "unpack the archive"},
      {R"(cp "$SAMPLES/deck.txt" .; truehit run deck.txt)", "`truehit import kancolle deck.txt "},
  }));
  const TempDir folder;
  folder.write("1.json", battle_at(1));
  const CommandResult result = run_with_samples(folder, line);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, ContainsSubstring(advice));
}

TEST_CASE("another command that is given a battle log points to the import") {
  const TempDir folder;
  folder.write("1.json", battle_at(1));
  folder.write("poi/2.json.gz", gzipped(battle_at(2)));
  folder.write("night.csv", sample_text("night-export.csv"));
  const std::string command =
      GENERATE("fit ohr-engine --outcome hit", "run", "import ohr", "import kancolle",
               R"(import kancolle --master "$SAMPLES/start2.txt")");
  for (const char* log : {"1.json", "poi/2.json.gz", "poi", "night.csv"}) {
    const CommandResult result =
        run_with_samples(folder, fmt::format("truehit {} {}", command, log));
    CAPTURE(command, log);
    CHECK(result.status == 2);
    CHECK_THAT(result.err, ContainsSubstring(fmt::format("truehit import kancolle-log {} ", log)));
  }
}

TEST_CASE("a battle log hides no other error, and a stray one does not mark its folder") {
  const TempDir folder;
  folder.write("mixed/1.json", battle_at(1));
  folder.write("mixed/a.json", R"({"rule": "wager", "typo": 1})");
  CHECK_THAT(run_with_samples(folder, "truehit run mixed").err,
             ContainsSubstring("`typo`") && ContainsSubstring("kancolle-log mixed/1.json") &&
                 !ContainsSubstring("`fleet`"));
  CHECK_THAT(run_with_samples(folder, "truehit run mixed --typo").err,
             ContainsSubstring("--typo") && !ContainsSubstring("kancolle-log"));
}

}  // namespace truehit::test
