// Runs that are broken off and resumed, or shared among ranks, give the cases of a plain run.
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <future>
#include <map>
#include <mutex>
#include <utility>

#include "engine/commands/run/cluster/leader.h"
#include "engine/commands/run/cluster/protocol.h"
#include "engine/commands/run/cluster/worker.h"
#include "engine/evaluate/scheduler.h"
#include "engine/text/error.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tests/support/run_scenario.h"

namespace truehit {
namespace {

constexpr std::string_view kSharedRule = R"(input i: int = 1
let die = randint(1, 6)
output hit = die > 2
output size = randint(0, i) / 8 given die == 1)";
constexpr std::string_view kManyCases =
    R"("trials": 200001, "sweep": {"i": {"from": 1, "to": 40}})";
const Settings kOneThread{.threads = 1};

// Stops the run once it has this many cases.
struct StoppingSink final : ResultSink {
  void begin(const RunFacts& /*facts*/) override {}
  void end(const RunSummary& summary) override { results.summary = summary; }
  void add(const CaseResult& result) override {
    results.cases.push_back(result);
    if (results.cases.size() >= stop_after) stop = true;
  }

  std::size_t stop_after = kMaxCases;
  std::atomic<bool> stop = false;
  Results results;
};

Results run_controlled(const Scenario& scenario, const RunOptions& options,
                       const Settings& settings = {}, std::size_t stop_after = kMaxCases) {
  StoppingSink sink;
  sink.stop_after = stop_after;
  run({&scenario, 1}, options, settings, {.stop = &sink.stop}, sink);
  return sink.results;
}

// Three ranks, which are threads.
struct Mail {
  static constexpr unsigned kRanks = 3;

  std::mutex mutex;
  std::condition_variable posted;
  std::array<std::deque<Network::Message>, kRanks> boxes;
  std::array<std::map<std::uint64_t, int>, kRanks> sent;  // by each rank, of each kind
};

class MailNetwork : public Network {
 public:
  MailNetwork(Mail& mail, unsigned rank) : mail_(mail), rank_(rank) {}

  unsigned rank() const override { return rank_; }
  unsigned size() const override { return Mail::kRanks; }

  void send(unsigned to, const std::string& bytes) override {
    const std::scoped_lock lock(mail_.mutex);
    ++mail_.sent[rank_][ByteReader(bytes).word()];
    mail_.boxes[to].push_back({rank_, bytes});
    mail_.posted.notify_all();
  }

  Message receive() override {
    std::unique_lock lock(mail_.mutex);
    mail_.posted.wait(lock, [&] { return !mail_.boxes[rank_].empty(); });
    Message message = mail_.boxes[rank_].front();
    mail_.boxes[rank_].pop_front();
    return message;
  }

 private:
  Mail& mail_;
  unsigned rank_;
};

// Two workers, each with one thread.
std::array<std::future<void>, 2> start_workers(Mail& mail, const Scenario& scenario) {
  const auto work = [&](unsigned rank) {
    MailNetwork network(mail, rank);
    Worker(network).serve({&scenario, 1}, {}, kOneThread);
  };
  return {std::async(std::launch::async, work, 1U), std::async(std::launch::async, work, 2U)};
}

// The workers are given `theirs`, or fail to start if it is null.
Results run_on_ranks(Mail& mail, const Scenario& ours, const Scenario* theirs, RunOptions options,
                     const Settings& settings = {}, std::size_t stop_after = kMaxCases) {
  const RunOptions theirs_options = options;
  const auto work = [&](unsigned rank) {
    MailNetwork network(mail, rank);
    Worker worker(network);
    worker.excuse("no such file");
    if (theirs != nullptr) worker.serve({theirs, 1}, theirs_options, settings);
  };
  const auto first = std::async(std::launch::async, work, 1U);
  const auto second = std::async(std::launch::async, work, 2U);
  MailNetwork network(mail, 0);
  Leader leader(network);
  options.leader = &leader;
  return run_controlled(ours, options, settings, stop_after);
}

// Fails once, on its first order.
class FailingNetwork final : public MailNetwork {
 public:
  using MailNetwork::MailNetwork;

  Message receive() override {
    Message message = MailNetwork::receive();
    const std::uint64_t kind = ByteReader(message.bytes).word();
    const bool is_order = kind == cluster::kRoll || kind == cluster::kCases;
    if (is_order && !std::exchange(has_failed_, true)) throw SystemError("out of luck");
    return message;
  }

 private:
  bool has_failed_ = false;
};

}  // namespace

TEST_CASE("a rank that fails with an order in hand ends the run, and is named") {
  const Scenario scenario =
      test::make_scenario(kSharedRule, GENERATE(std::string_view(R"("trials": 1e12)"), kManyCases));
  Mail mail;
  const auto work = [&](unsigned rank) {
    FailingNetwork network(mail, rank);
    Worker worker(network);
    try {
      worker.serve({&scenario, 1}, {}, {.threads = 1});
    } catch (const SystemError& error) {
      worker.excuse(error.what());
    }
  };
  const auto first = std::async(std::launch::async, work, 1U);
  const auto second = std::async(std::launch::async, work, 2U);
  MailNetwork network(mail, 0);
  Leader leader(network);
  CHECK_THROWS_WITH(run_controlled(scenario, {.leader = &leader}, kOneThread),
                    ContainsSubstring("failed: out of luck"));
}

TEST_CASE("a resumed run has the cases of an unbroken one, wherever its checkpoint was cut") {
  const double precision = GENERATE(0.0, 0.05);
  const Scenario scenario = test::make_scenario(kSharedRule, kManyCases);
  const Results whole = run({&scenario, 1}, {.precision = precision});
  const test::TempDir folder;
  const std::filesystem::path saved = folder.path() / "saved";

  const Results part =
      run_controlled(scenario, {.precision = precision, .checkpoint = saved}, kOneThread, 5);
  REQUIRE(part.summary.interrupted);
  CHECK(part.summary.resumed_trials == 0);
  const auto resume = [&] {
    const Results resumed =
        run_controlled(scenario, {.precision = precision, .checkpoint = saved}, {.threads = 3});
    CHECK(resumed.cases == whole.cases);
    return resumed.summary.resumed_trials;
  };
  CHECK(resume() >= part.summary.trials);
  CHECK(resume() == whole.summary.trials);
  std::filesystem::resize_file(saved, std::filesystem::file_size(saved) / 2);
  CHECK(resume() < whole.summary.trials);
}

TEST_CASE("a checkpoint from other inputs is refused, and left as it was") {
  const test::TempDir folder;
  const std::filesystem::path saved = folder.path() / "saved";
  const std::string rule = "input p: real = 0.5\noutput hit = chance(p)";
  run_controlled(test::make_scenario(rule, R"("trials": 99)"), {.checkpoint = saved});
  const std::string before = test::read_file(saved);
  const auto refuses = [&](const std::string& text, const char* members, RunOptions options,
                           const std::string& reason) {
    options.checkpoint = saved;
    CHECK_THROWS_WITH(run_controlled(test::make_scenario(text, members), options),
                      ContainsSubstring("differs in " + reason));
    CHECK(test::read_file(saved) == before);
  };
  refuses(rule + " or true", R"("trials": 99)", {}, "a rule's text.");
  refuses(rule, R"("trials": 98)", {}, "the trials.");
  refuses(rule, R"("trials": 99, "seed": 2)", {}, "the seed.");
  refuses(rule, R"("trials": 99, "inputs": {"p": 0.6})", {}, "the cases or their inputs.");
  refuses(rule, R"("trials": 99)", {.sampler_kind = SamplerKind::kReference}, "the engine.");
  refuses(rule, R"("trials": 99)", {.precision = 0.1, .most_trials = 99}, "the precision");
}

TEST_CASE("ranks give the cases of one process, for one large case or many small ones") {
  const std::string_view members = GENERATE(std::string_view(R"("trials": 1e7)"), kManyCases);
  const double precision = GENERATE(0.0, 0.03);
  const Scenario scenario = test::make_scenario(kSharedRule, members);
  const RunOptions options{.precision = members == kManyCases ? precision : precision / 30};
  Mail mail;
  CHECK(run_on_ranks(mail, scenario, &scenario, options, kOneThread).cases ==
        run({&scenario, 1}, options).cases);
  if (members == kManyCases) {
    CHECK(mail.sent[1][cluster::kJudged] > 0);
    CHECK(mail.sent[2][cluster::kJudged] > 0);
  }
  for (const auto& box : mail.boxes) CHECK(box.empty());
}

TEST_CASE("every rank rolls chunks of one huge case") {
  SKIP_UNLESS(default_threads() > 1, "the ranks would share one thread");
  const Scenario scenario = test::make_scenario(kSharedRule, R"("trials": 1e15)");
  Mail mail;
  const auto workers = start_workers(mail, scenario);
  std::atomic<bool> stop = false;
  const auto stop_once_both_rolled = [&](const Progress& /*progress*/) {
    const std::scoped_lock lock(mail.mutex);
    if (mail.sent[1][cluster::kRolled] > 0 && mail.sent[2][cluster::kRolled] > 0) stop = true;
  };
  MailNetwork network(mail, 0);
  Leader leader(network);
  CHECK(run({&scenario, 1}, {.leader = &leader}, kOneThread,
            {.stop = &stop, .progress = stop_once_both_rolled})
            .summary.interrupted);
}

TEST_CASE("an error on rank 0 ends the long cases that other ranks have in hand") {
  const Scenario scenario = test::make_scenario(
      kSharedRule, R"("cases": [{"trials": 1e15}, {"trials": 1e15}, {"trials": 1e15}])");
  Mail mail;
  const auto workers = start_workers(mail, scenario);
  const auto fail = [](const Progress& /*progress*/) { throw SystemError("the disk is full"); };
  MailNetwork network(mail, 0);
  Leader leader(network);
  CHECK_THROWS_WITH(run({&scenario, 1}, {.leader = &leader}, kOneThread, {.progress = fail}),
                    "the disk is full");
}

TEST_CASE("ranks report the first faulty trial, as one process does") {
  const Scenario scenario =
      test::make_scenario("output x = randint(1, 1000) / randint(0, 300000)", R"("trials": 1e7)");
  const RunOptions options{.exact = false};
  Mail mail;
  const Results results = run_on_ranks(mail, scenario, &scenario, options, {.threads = 2});
  CHECK(results.summary.errors == 1);
  CHECK(results.cases == run({&scenario, 1}, options).cases);
}

TEST_CASE("one process resumes what interrupted ranks saved") {
  const Scenario scenario =
      test::make_scenario(kSharedRule, R"("trials": 1e4, "sweep": {"i": {"from": 1, "to": 200}})");
  const test::TempDir folder;
  const std::filesystem::path saved = folder.path() / "saved";
  Mail mail;
  CHECK(run_on_ranks(mail, scenario, &scenario, {.checkpoint = saved}, kOneThread, 3)
            .summary.interrupted);
  const Results resumed = run_controlled(scenario, {.checkpoint = saved});
  CHECK(resumed.summary.resumed_trials >= 3e4);
  CHECK(resumed.cases == run({&scenario, 1}).cases);
}

TEST_CASE("ranks solve and judge small cases, and every part of a result reaches rank 0") {
  const Scenario scenario = test::make_scenario(
      R"(input i: int = 1
input edge: real = 0.4 within 0.3..
input sizes: list of int = [1]
input armed: bool = false
var tries = 0
while chance(0.5) limit 3 { tries += 1 }
output hit = uniform(0, 1) < edge
output side = if armed and chance(0.5) then "left" else "right"
output total = 12 / (i - 7) + sum(sizes) + tries given chance(0.9)
output spread = uniform(0, i))",
      R"("trials": 3000, "note": "a note", "inputs": {"sizes": [2, 3], "armed": true},
         "sweep": {"i": {"from": 1, "to": 12}},
         "claims": [{"of": "hit", "is": "edge"}, {"of": "side", "value": "left", "about": "50%"},
                    {"of": "spread", "min": 3}])");
  const bool exact = GENERATE(false, true);
  const RunOptions options{.exact = exact, .uncertainty = exact};
  const Results alone = run({&scenario, 1}, options);
  REQUIRE(alone.summary.errors == 1);
  Mail mail;
  CHECK(run_on_ranks(mail, scenario, &scenario, options, kOneThread).cases == alone.cases);
  for (const unsigned rank : {1, 2}) {
    CHECK(mail.sent[rank][cluster::kJudged] > 0);
    CHECK(mail.sent[rank][cluster::kLongStep] == 0);
  }
}

TEST_CASE("a rank's reason for having no exact value still names its setting") {
  const Scenario scenario = test::make_scenario(
      "input i: int = 1\noutput x = sum(dice(1, 20) * k for k in 1..30) * dice(i, 20)",
      R"("trials": 10, "sweep": {"i": {"from": 1, "to": 6}})");
  const Settings settings{.threads = 1, .budget = {.seconds = 1e-4}};
  const Spelling as_option = [](const SettingName& named) { return "--" + named.name; };
  const Results alone = run({&scenario, 1}, {}, settings);
  Mail mail;
  const Results shared = run_on_ranks(mail, scenario, &scenario, {}, settings);
  for (std::size_t i = 0; i < 6; ++i) {
    const std::string reason = shared.cases.at(i).outputs.at(0).no_exact.spelled(as_option);
    CHECK_THAT(reason, ContainsSubstring("--exact-budget"));
    CHECK(reason == alone.cases.at(i).outputs.at(0).no_exact.spelled(as_option));
  }
}

TEST_CASE("a rank hands back the long steps of its case, and any error in them") {
  const bool is_faulty = GENERATE(false, true);
  const Scenario scenario =
      test::make_scenario(is_faulty ? "input i: int = 1\noutput x = i / randint(0, 300000)"
                                    : "input i: int = 1\noutput x = chance(i / 4)",
                          R"("trials": 7e7, "sweep": {"i": {"from": 1, "to": 3}})");
  const RunOptions options{.exact = false};
  Mail mail;
  const Results shared = run_on_ranks(mail, scenario, &scenario, options, kOneThread);
  CHECK(shared.cases == run({&scenario, 1}, options).cases);
  CHECK(shared.summary.errors == (is_faulty ? 3 : 0));
  CHECK(mail.sent[1][cluster::kLongStep] + mail.sent[2][cluster::kLongStep] > 0);
  if (!is_faulty) CHECK(mail.sent[1][cluster::kRolled] + mail.sent[2][cluster::kRolled] > 0);
}

TEST_CASE("ranks lower a default of trials as one process does, and resume it") {
  const Scenario scenario = test::make_scenario(
      "input i: int = 1\nvar n = 0\nwhile not chance(1 / (100 * i)) { n += 1 }\noutput tries = n",
      R"("sweep": {"i": {"from": 1, "to": 2}})");
  // The longer samples are handed back to rank 0.
  const Settings settings{.threads = 1, .trial_seconds = GENERATE(0.002, 0.15)};
  const Results alone = run({&scenario, 1}, {.exact = false}, settings);
  REQUIRE(alone.summary.trials_lowered == 2);
  const test::TempDir folder;
  const RunOptions options{.exact = false, .checkpoint = folder.path() / "saved"};
  for (const double resumed : {0.0, alone.summary.trials}) {
    Mail mail;
    const Results shared = run_on_ranks(mail, scenario, &scenario, options, settings);
    CHECK(shared.cases == alone.cases);
    CHECK(shared.summary.resumed_trials == resumed);
    CHECK(mail.sent[1][cluster::kJudged] + mail.sent[2][cluster::kJudged] > 0);
    CHECK((mail.sent[1][cluster::kLongStep] + mail.sent[2][cluster::kLongStep] > 0) ==
          (settings.trial_seconds > 0.1 && resumed == 0));
  }
}

TEST_CASE("ranks resume what one process saved, and save all that they roll") {
  const double precision = GENERATE(0.0, 0.05);
  const Scenario scenario = test::make_scenario(kSharedRule, kManyCases);
  const Results whole = run({&scenario, 1}, {.precision = precision});
  const test::TempDir folder;
  const RunOptions options{.precision = precision, .checkpoint = folder.path() / "saved"};
  REQUIRE(run_controlled(scenario, options, kOneThread, 5).summary.interrupted);
  const double saved = run_controlled(scenario, options, kOneThread, 5).summary.resumed_trials;
  REQUIRE(saved > 0);

  Mail mail;
  const Results shared = run_on_ranks(mail, scenario, &scenario, options, {.threads = 2});
  CHECK(shared.cases == whole.cases);
  CHECK(shared.summary.resumed_trials >= saved);
  CHECK(run_controlled(scenario, options).summary.resumed_trials == whole.summary.trials);
}

TEST_CASE("a rank that cannot start, or has read other inputs, is named") {
  const Scenario ours = test::make_scenario(kSharedRule);
  const Scenario theirs = test::make_scenario(kSharedRule, R"("seed": 2)");
  Mail mail;
  CHECK_THROWS_WITH(run_on_ranks(mail, ours, nullptr, {}), ContainsSubstring("no such file"));
  CHECK_THROWS_WITH(run_on_ranks(mail, ours, &theirs, {}),
                    ContainsSubstring("rank 1 differs from rank 0 in the seed"));
  for (const char* members : {R"("claims": [{"of": "hit", "min": 0.5}])", R"("trials": 1e7)"}) {
    const Scenario other = test::make_scenario(kSharedRule, members);
    CHECK_THROWS_WITH(run_on_ranks(mail, ours, &other, {}),
                      ContainsSubstring("rank 1 differs from rank 0 in the claims"));
  }
}

}  // namespace truehit
