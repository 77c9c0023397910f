// Holds the schemas against real files, with the `jsonschema` command of python3-jsonschema.
#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/support/catch.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

bool has_validator() {
  return run_shell("jsonschema --version").status == 0;
}

// `files` are words for bash. The validator names each file that it accepts.
CommandResult validate(const TempDir& folder, std::string_view schema, std::string_view files) {
  return run_shell(fmt::format(R"(for file in {}; do set -- "$@" -i "$file"; done
                                  jsonschema --output pretty "$@" "$SOURCE/schemas/{}.schema.json")",
                               files, schema),
                   {.folder = folder.path(), .environment = {"SOURCE=" + source_dir().string()}});
}

void check_each_is_rejected(const TempDir& folder, std::string_view schema, std::size_t count) {
  const CommandResult result = validate(folder, schema, "bad*.json");
  CHECK_THAT(result.out, !ContainsSubstring("SUCCESS"));
  for (std::size_t i = 0; i < count; ++i) {
    CHECK_THAT(result.err, ContainsSubstring(fmt::format("[ValidationError]===(bad{}.json)", i)));
  }
}

TEST_CASE("the scenario schema takes every shipped file, and rejects what truehit does") {
  SKIP_UNLESS(has_validator(), "needs python3-jsonschema");
  const TempDir folder;
  const CommandResult shipped = validate(
      folder, "scenario",
      R"("$SOURCE"/{scenarios/*/*,tests/acceptance/scenarios/*,tests/baseline/*/scenario}.json)");
  INFO(shipped.err);
  CHECK(shipped.status == 0);

  const std::vector<std::string> slips{R"("trails": 5)",
                                       R"("trials": -1)",
                                       R"("seed": 1.5)",
                                       R"("cases": [])",
                                       R"("cases": [{"rule": "wager"}])",
                                       R"("sweep": {"k": []})",
                                       R"("sweep": {"k": {"from": 1, "to": 2, "step": 0}})",
                                       R"("claims": [{"of": "x"}])",
                                       R"("claims": [{"of": "x", "about": 0.5}])",
                                       R"("claims": [{"of": "x", "is": 1, "expect": "no"}])"};
  for (std::size_t i = 0; i < slips.size(); ++i) {
    const auto file =
        folder.write(fmt::format("bad{}.json", i),
                     R"({"rule": ["input k: int = 1", "output x = k"], )" + slips[i] + "}");
    CAPTURE(slips[i]);
    CHECK(run_truehit({"run", file.string()}).status == 2);
  }
  check_each_is_rejected(folder, "scenario", slips.size());
}

TEST_CASE("the result schema describes every field of real output, and rejects spoiled output") {
  SKIP_UNLESS(has_validator(), "needs python3-jsonschema");
  const TempDir folder;
  folder.write("failing.json", R"json({"trials": 1000, "sweep": {"k": [0, 1]}, "rule": [
      "input k: int", "output x = chance(0.5)", "formula x = 0.9", "output y = 1 / randint(k, 1)",
      "output z = normal(0, abs(normal(0, 1)))", "output never = 1 given false"],
      "claims": [{"of": "z", "min": 0}]})json");
  folder.write("vague.json", R"json({"trials": 1000, "inputs": {"held": 1}, "rule": [
      "input p: real = 0.5 within 0.25..0.75", "input k: real = 2 within 1..",
      "input held: int = 1 within ..2", "output x = k * held", "output steady = 1",
      "output side = if chance(p) then \"heads\" else \"tails\"",
      "output z = normal(p, abs(normal(p, 1)))"]})json");
  folder.write("lists.json", R"json({"trials": 10, "rule": [
      "input xs: list of list of int", "input ships: list of { guns: list of { power: int } }",
      "output n = len(xs) + len(ships)"],
      "inputs": {"ships": [{"guns": [{"power": 1}]}]}, "sweep": {"xs": [[[1], []], []]}})json");
  const Launch launch{.folder = folder.path(), .environment = {"SOURCE=" + source_dir().string()}};
  // The shipped schema allows fields that it does not know, as later releases add some.
  const CommandResult made = run_shell(R"(set -e
      fixture=$SOURCE/tests/baseline/format-1
      truehit run "$SOURCE"/scenarios/{basics,ohrrpgce} --trials 1000 --out good0.json
      truehit run "$fixture/scenario.json" --no-exact --engine reference --out good1.json
      truehit run "$fixture/scenario.json" --trials 0 --out good2.json
      truehit run failing.json --out good3.json || test $? = 2
      truehit run "$fixture/scenario.json" --precision 0.1 --out good4.json
      truehit run "$fixture/scenario.json" --precision 1e-6 --trials 1000 --out good5.json || test $? = 1
      truehit run vague.json --uncertainty --out good6.json
      jsonschema -i lists.json "$SOURCE/schemas/scenario.schema.json"
      truehit run lists.json --out good7.json
      mkdir schemas
      sed 's/"properties": {$/"additionalProperties": false, &/' \
        "$SOURCE/schemas/result.schema.json" > schemas/strict.schema.json
      jsonschema $(printf -- '-i %s ' good*.json) schemas/strict.schema.json
      i=0
      for edit in 's/"format":1/"format":2/' 's/"id":/"name":/' 's/"rate"/"odds"/' \
        's/"n":[0-9]*/"n":-1/' 's/"agrees"/"fine"/' 's/"interval":\[/&0,/' \
        's/"passed":true/"passed":1/' 's/"chances":\[\[/&1,/'; do
        sed "$edit" "$fixture/result.json" > "bad$i.json"
        i=$((i + 1))
      done
      sed 's/"settles":true/"settles":1/' good6.json > "bad$i.json")",
                                       launch);
  INFO(made.err);
  REQUIRE(made.status == 0);
  const CommandResult stored =
      validate(folder, "result", R"("$SOURCE"/tests/baseline/{scenarios,*/result}.json)");
  INFO(stored.err);
  CHECK(stored.status == 0);
  check_each_is_rejected(folder, "result", 9);
}

}  // namespace
}  // namespace truehit::test
