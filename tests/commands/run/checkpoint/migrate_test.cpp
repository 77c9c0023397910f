// Checkpoints of earlier releases resume, also after the changes that a later one could make.
//
// Release 0.1.0 wrote saved/*.format-1 and batch-result.json, and 0.2.0 wrote batch.format-2. The
// runs are batch(), half() and precise() below; `half` was interrupted in its second case.
// skewed.format-2 and skewed.format-3 hold 5,000 trials of skewed.rule.
#include "engine/commands/run/checkpoint/migrate.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "engine/commands/run/result_file/read.h"
#include "engine/scenario/load.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace truehit::checkpoint {
namespace {

namespace fs = std::filesystem;

// A copy of saved/, and a later release: the built-in rules of 0.1.0 with a test's edits.
class LaterRelease {
 public:
  LaterRelease() {
    fs::copy(test::source_dir() / "tests/commands/run/checkpoint/saved", folder.path());
    for (const fs::path& file :
         fs::directory_iterator(test::source_dir() / "schemas/checkpoint-1")) {
      if (file.extension() == ".rule") texts_[file.stem()] = test::read_file(file);
    }
  }

  void edit(const std::string& rule, const std::string& from, const std::string& to) {
    std::string& text = texts_.at(rule);
    text.replace(text.find(from), from.size(), to);
  }

  // Moves every input, field, output and choice of the batch's rules to another number.
  void renumber() {
    const std::string first =
        "input mood: \"calm\" | \"echelon\" | \"graze\" | \"bad\" = \"calm\"\n";
    edit("ohr-aim", "input aim_math", first + "input aim_math");
    edit("kancolle-night-attack", "use ", first + "use ");
    edit("kancolle-night-strike", "  id: int", "  weight: int = 3,\n  id: int");
    edit("kancolle-night-attack", "output kind = kind", "");
    texts_.at("kancolle-night-attack") +=
        "output kind = if mood == \"calm\" then kind else \"unheard_of\"\n";
  }

  // Makes the file's streams, which only its header's checksum tells, other than this build's.
  void change_streams(const std::string& name) const {
    std::string bytes = test::read_file(folder.path() / name);
    const std::size_t frame = bytes.find('\n') + 1 + kWordBytes;
    std::string contents(ByteReader(std::string_view(bytes).substr(frame)).text());
    contents[0] = static_cast<char>(~contents[0]);
    const std::string changed = ByteWriter().text(contents).word(checksum(contents)).bytes();
    folder.write(name, bytes.replace(frame, changed.size(), changed));
  }

  std::vector<Scenario> load(const std::vector<std::string>& paths,
                             const Overrides& overrides) const {
    std::vector<BuiltInRule> rules;
    rules.reserve(texts_.size());
    for (const auto& [name, text] : texts_) rules.push_back({name, text});
    return load_scenarios(paths, overrides, {.built_in_rules = rules});
  }

  Results resume(const std::vector<Scenario>& scenarios, const std::string& name,
                 RunOptions options) {
    warnings.clear();
    options.checkpoint = folder.path() / name;
    return run(scenarios, options, {},
               {.warn = [&](const Message& text) { warnings += text.spelled(); }});
  }

  Results batch(const std::string& name, const Overrides& overrides = {}) {
    const fs::path& in = folder.path();
    return resume(load({in / "night.json", in / "own.json", in / "inline.json"}, overrides), name,
                  {.exact = false});
  }
  Results half(const std::string& name = "half.format-1", std::uint64_t trials = 5'000'001) {
    return resume(load({"ohr-wiki"}, {{"aim=10,20,30", "dodge=16"}, trials}), name, {});
  }
  Results precise(const std::string& name, std::uint64_t most_trials = kMaxTrials) {
    return resume(load({"ohr-wiki"}, {{"aim=10,20", "dodge=16"}}), name,
                  {.precision = 0.0004, .most_trials = most_trials});
  }

  // As if another release with this build's streams had written the file.
  void relabel(const std::string& name) const {
    const std::string bytes = test::read_file(folder.path() / name);
    Header header = read_contents(bytes).header;
    const std::string records = bytes.substr(header_bytes(header).size());
    header.release = "0.1.9";
    header.streams = stream_checksum(header.release);
    ++header.fingerprint.sums[Fingerprint::kRelease];
    folder.write(name, header_bytes(header) + records);
  }

  test::TempDir folder;
  std::string warnings;

 private:
  std::map<std::string, std::string> texts_;
};

void check_same_counts(const OutputResult& released, const std::vector<OutputResult>& outputs) {
  const auto now = std::ranges::find(outputs, released.name, &OutputResult::name);
  REQUIRE(now != outputs.end());
  CHECK(now->n == released.n);
  CHECK(now->hits == released.hits);
  CHECK(now->figure.empirical == released.figure.empirical);
  for (const Share& share : released.shares) {
    const auto same = std::ranges::find(now->shares, share.choice, &Share::choice);
    REQUIRE(same != now->shares.end());
    CHECK(same->count == share.count);
  }
  if (!released.distribution) return;
  CHECK(now->distribution->histogram == released.distribution->histogram);
  CHECK(now->distribution->sampled->deviation == released.distribution->sampled->deviation);
  CHECK(now->distribution->sampled->lowest == released.distribution->sampled->lowest);
}

TEST_CASE_METHOD(LaterRelease, "a finished batch comes back by name, with the counts it had") {
  const std::string name = GENERATE("batch.format-1", "batch.format-2");
  const bool renumbered = GENERATE(false, true);
  if (renumbered) renumber();
  if (GENERATE(false, true)) change_streams(name);
  const Results released = read_results(folder.path() / "batch-result.json");
  for (int attempt = 0; attempt < 2; ++attempt) {
    const Results resumed = batch(name);
    CHECK(resumed.summary.resumed_trials == 7100);
    REQUIRE(resumed.cases.size() == released.cases.size());
    for (std::size_t i = 0; i < released.cases.size(); ++i) {
      CHECK(resumed.cases[i].cut_off == released.cases[i].cut_off);
      for (const OutputResult& output : released.cases[i].outputs) {
        check_same_counts(output, resumed.cases[i].outputs);
      }
    }
    CHECK((warnings.find("has changed since") != std::string::npos) == renumbered);
  }
}

TEST_CASE_METHOD(LaterRelease, "a quantile that old bins cannot give is left out, with a warning") {
  const bool is_old = GENERATE(true, false);
  const fs::path rule = folder.path() / "skewed.rule";
  const Results resumed =
      resume(load({rule}, {.trials = 5000}), is_old ? "skewed.format-2" : "skewed.format-3", {});
  CHECK(resumed.summary.resumed_trials == 5000);
  CHECK((warnings.find("cannot give within 1%") != std::string::npos) == is_old);
  const std::vector<OutputResult>& outputs = resumed.cases.at(0).outputs;
  // The bins are 32 wide, which will do only for the two quantiles above 5,000.
  CHECK(outputs.at(0).distribution->sampled->quantiles.size() == (is_old ? 2 : 5));
  CHECK_THAT(outputs.at(1).distribution->sampled->quantiles.at(2).value, WithinAbs(100, 1));
}

TEST_CASE_METHOD(LaterRelease, "the released checkpoints keep every trial under other streams") {
  const fs::path files = test::source_dir() / "tests/released/0.1.0/files";
  edit("ohr-wiki", "input aim:", "input luck: int = 0\ninput aim:");
  const auto carried = [&](const std::string& name, const std::string& rule,
                           const std::vector<std::string>& set, std::uint64_t case_index) {
    const RunOptions options{.checkpoint = folder.write(name, test::read_file(files / name))};
    change_streams(name);
    const std::vector<Scenario> scenarios = load({rule}, {set, 2'000'000'000});
    const Batch cases(scenarios, options);
    const auto file = open_for_run(cases, fingerprint_of(cases, options, {}), options, {});
    return file->find({case_index, kCarriedStep}).tally;
  };
  // The counts can be read in a hex dump of the files.
  const Tally first = carried("built-in.checkpoint", "ohr-wiki", {"aim=10,20,30", "dodge=16"}, 0);
  CHECK(first.trials == 2'000'000'000);
  CHECK(first.outputs.at(0).histogram.count(1) == 1'774'982'795);
  CHECK(first.outputs.at(0).moments.mean() == 1'774'982'795 / 2e9);
  const Tally second = carried("built-in.checkpoint", "ohr-wiki", {"aim=10,20,30", "dodge=16"}, 1);
  CHECK(second.trials == 286'326'784);
  CHECK(second.outputs.at(0).histogram.count(1) == 283'143'525);
  const Tally own = carried("own-rule.checkpoint", files / "long.rule", {}, 0);
  CHECK(own.trials == 286'326'784);
  CHECK(own.outputs.at(1).histogram.bins().size() == 20);
  CHECK_THAT(own.outputs.at(1).moments.mean(), WithinAbs(10.5, 0.002));
}

TEST_CASE_METHOD(LaterRelease, "trials that are added under other streams repeat no stored one") {
  change_streams("half.format-1");
  const Results resumed = half();
  CHECK(resumed.summary.resumed_trials == 5'000'001 + 65'536);
  CHECK(resumed.summary.agree == 3);
  CHECK(resumed.cases.at(0).outputs.at(0).hits == 4'437'283);
  CHECK(resumed.cases.at(1).outputs.at(0).n == 5'000'001);
  // The stored key gives these from its first trial on, and from the end of the stored ones.
  const std::uint64_t added = *resumed.cases[1].outputs[0].hits - 64'810;
  CHECK(added != half("from the first", 5'000'001 - 65'536).cases[1].outputs[0].hits);
  CHECK(added + 64'810 != half("unbroken").cases[1].outputs[0].hits);

  CHECK(half().cases == resumed.cases);
  CHECK_THAT(warnings, ContainsSubstring("the trials that truehit 0.1.0 rolled are kept"));
}

TEST_CASE_METHOD(LaterRelease, "a release with the same streams and rules goes on as if unbroken") {
  const Results whole = half("saved", 200'000);
  fs::resize_file(folder.path() / "saved", fs::file_size(folder.path() / "saved") - 1);
  relabel("saved");
  const Results resumed = half("saved", 200'000);
  CHECK(resumed.cases == whole.cases);
  CHECK(resumed.summary.resumed_trials >= 400'000);
  CHECK(read_contents(test::read_file(folder.path() / "saved")).header.history.empty());
}

TEST_CASE_METHOD(LaterRelease,
                 "an added output is judged on the added trials, release by release") {
  edit("ohr-wiki", "output hit", "output extra = chance(0.3) given chance(0.5)\noutput hit");
  for (int release = 0; release < 2; ++release) {
    const Results resumed = half();
    CHECK_THAT(warnings, ContainsSubstring("no values of `extra`"));
    CHECK(resumed.summary.passed());
    CHECK(resumed.cases.at(0).outputs.at(0).n == 0);
    CHECK(resumed.cases.at(0).outputs.at(1).hits == 4'437'283);
    CHECK(resumed.cases.at(1).outputs.at(0).verdict == Verdict::kAgrees);
    edit("ohr-wiki", "output hit", "# Reworded.\noutput hit");
  }
}

TEST_CASE_METHOD(LaterRelease, "an output that lost a choice or changed its kind is not mixed") {
  edit("kancolle-night-attack", "output kind = kind",
       "output kind = if damage > 0 then \"a\" else \"b\"");
  edit("kancolle-night-attack", "output sunk = damage >= target.hp", "output sunk = damage");
  const Results resumed = batch("batch.format-1");
  CHECK_THAT(warnings, ContainsSubstring("no values of `kind`, `sunk`"));
  for (const OutputResult& output : resumed.cases.at(0).outputs) {
    CHECK(output.n == (output.name == "kind" || output.name == "sunk" ? 0 : 2000));
  }
}

TEST_CASE_METHOD(LaterRelease,
                 "trials of a rule that was corrected since are not kept in silence") {
  edit("ohr-wiki", "aim * 4", "aim * 3");
  const Results resumed = half();
  CHECK(resumed.cases.at(0).outputs.at(0).verdict == Verdict::kDiffers);
  CHECK_THAT(warnings, ContainsSubstring("truehit 0.1.0 rolled") &&
                           ContainsSubstring("`ohr-wiki` has changed since"));
}

TEST_CASE_METHOD(LaterRelease, "a run to a precision keeps its sample and its pilot") {
  if (GENERATE(false, true)) change_streams("precision.format-1");
  const Results resumed = precise("precision.format-1");
  CHECK(resumed.summary.resumed_trials == (65'536 + 131'072 + 2'686'976) + (65'536 + 327'680));
  CHECK(resumed.summary.agree == 2);
  CHECK(resumed.summary.imprecise == 0);
  CHECK(resumed.cases.at(0).trials < 2'686'976UL / 4 * 5);
  CHECK(precise("precision.format-1").cases == resumed.cases);
}

TEST_CASE_METHOD(LaterRelease, "a sample that had reached its cap is kept, without its pilot") {
  const Results whole = precise("saved", 100'001);
  relabel("saved");
  const Results resumed = precise("saved", 100'001);
  CHECK(resumed.summary.resumed_trials == 2 * 100'001);
  CHECK(resumed.cases == whole.cases);
}

TEST_CASE_METHOD(LaterRelease, "another run's old checkpoint is refused, and left as it was") {
  const std::string name = GENERATE("batch.format-1", "batch.format-2");
  renumber();
  const std::string before = test::read_file(folder.path() / name);
  const auto refuses = [&](const Overrides& overrides, const std::string& reason) {
    CHECK_THROWS_WITH(batch(name, overrides), ContainsSubstring("differs in " + reason + "."));
    CHECK(test::read_file(folder.path() / name) == before);
  };
  refuses({.seed = 9}, "the seed");
  refuses({.trials = 2000}, "the trials");
  refuses({{"aim_math=poor"}}, "the cases or their inputs");
  refuses({{"mood=bad"}}, "the cases or their inputs");
  refuses({{R"(attacker.gear=[{"type": 5, "stars": 6, "weight": 4}, {"type": 5}, {"type": 1}])"}},
          "the cases or their inputs");
  folder.write("own.rule", test::read_file(folder.path() / "own.rule") + "# Edited.\n");
  refuses({}, "a rule's text");
}

}  // namespace
}  // namespace truehit::checkpoint
