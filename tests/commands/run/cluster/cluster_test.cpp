// Runs that are broken off and resumed, or shared among ranks, give the cases of a plain run.
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <future>
#include <mutex>
#include <utility>

#include "engine/commands/run/cluster/leader.h"
#include "engine/commands/run/cluster/protocol.h"
#include "engine/commands/run/cluster/worker.h"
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

Results run_controlled(const Scenario& scenario, const RunOptions& options, unsigned threads = 0,
                       std::size_t stop_after = kMaxCases) {
  StoppingSink sink;
  sink.stop_after = stop_after;
  run({&scenario, 1}, options, {.threads = threads}, {.stop = &sink.stop}, sink);
  return sink.results;
}

// Three ranks, which are threads.
struct Mail {
  static constexpr unsigned kRanks = 3;

  std::mutex mutex;
  std::condition_variable posted;
  std::array<std::deque<Network::Message>, kRanks> boxes;
  std::array<int, kRanks> tallies_sent{};
};

class MailNetwork : public Network {
 public:
  MailNetwork(Mail& mail, unsigned rank) : mail_(mail), rank_(rank) {}

  unsigned rank() const override { return rank_; }
  unsigned size() const override { return Mail::kRanks; }

  void send(unsigned to, const std::string& bytes) override {
    const std::scoped_lock lock(mail_.mutex);
    if (ByteReader(bytes).word() == cluster::kRolled) ++mail_.tallies_sent[rank_];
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

// The workers are given `theirs`, or fail to start if it is null.
Results run_on_ranks(Mail& mail, const Scenario& ours, const Scenario* theirs, RunOptions options,
                     unsigned threads = 0, std::size_t stop_after = kMaxCases) {
  const RunOptions theirs_options = options;
  const auto work = [&](unsigned rank) {
    MailNetwork network(mail, rank);
    Worker worker(network);
    worker.excuse("no such file");
    if (theirs != nullptr) worker.serve({theirs, 1}, theirs_options, {.threads = threads});
  };
  const auto first = std::async(std::launch::async, work, 1U);
  const auto second = std::async(std::launch::async, work, 2U);
  MailNetwork network(mail, 0);
  Leader leader(network);
  options.leader = &leader;
  return run_controlled(ours, options, threads, stop_after);
}

// Fails once, on its first order.
class FailingNetwork final : public MailNetwork {
 public:
  using MailNetwork::MailNetwork;

  Message receive() override {
    Message message = MailNetwork::receive();
    const bool is_order = ByteReader(message.bytes).word() == cluster::kRoll;
    if (is_order && !std::exchange(has_failed_, true)) throw SystemError("out of luck");
    return message;
  }

 private:
  bool has_failed_ = false;
};

}  // namespace

TEST_CASE("a rank that fails with an order in hand ends the run, and is named") {
  const Scenario scenario = test::make_scenario(kSharedRule, R"("trials": 1e12)");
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
  CHECK_THROWS_WITH(run_controlled(scenario, {.leader = &leader}, 1),
                    ContainsSubstring("failed: out of luck"));
}

TEST_CASE("a resumed run has the cases of an unbroken one, wherever its checkpoint was cut") {
  const double precision = GENERATE(0.0, 0.05);
  const Scenario scenario = test::make_scenario(kSharedRule, kManyCases);
  const Results whole = run({&scenario, 1}, {.precision = precision});
  const test::TempDir folder;
  const std::filesystem::path saved = folder.path() / "saved";

  const Results part =
      run_controlled(scenario, {.precision = precision, .checkpoint = saved}, 1, 5);
  REQUIRE(part.summary.interrupted);
  CHECK(part.summary.resumed_trials == 0);
  const auto resume = [&] {
    const Results resumed =
        run_controlled(scenario, {.precision = precision, .checkpoint = saved}, 3);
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

TEST_CASE("ranks share one huge case or many small ones, and give the cases of one process") {
  const std::string_view members = GENERATE(std::string_view(R"("trials": 1e7)"), kManyCases);
  const double precision = GENERATE(0.0, 0.03);
  const Scenario scenario = test::make_scenario(kSharedRule, members);
  const RunOptions options{.precision = members == kManyCases ? precision : precision / 30};
  Mail mail;
  CHECK(run_on_ranks(mail, scenario, &scenario, options, 1).cases ==
        run({&scenario, 1}, options).cases);
  CHECK(mail.tallies_sent[1] > 0);
  CHECK(mail.tallies_sent[2] > 0);
  for (const auto& box : mail.boxes) CHECK(box.empty());
}

TEST_CASE("ranks report the first faulty trial, as one process does") {
  const Scenario scenario =
      test::make_scenario("output x = randint(1, 1000) / randint(0, 300000)", R"("trials": 1e7)");
  const RunOptions options{.exact = false};
  Mail mail;
  const Results results = run_on_ranks(mail, scenario, &scenario, options, 2);
  CHECK(results.summary.errors == 1);
  CHECK(results.cases == run({&scenario, 1}, options).cases);
}

TEST_CASE("one process resumes what interrupted ranks saved") {
  const Scenario scenario =
      test::make_scenario(kSharedRule, R"("trials": 1e4, "sweep": {"i": {"from": 1, "to": 200}})");
  const test::TempDir folder;
  const std::filesystem::path saved = folder.path() / "saved";
  Mail mail;
  CHECK(run_on_ranks(mail, scenario, &scenario, {.checkpoint = saved}, 1, 3).summary.interrupted);
  const Results resumed = run_controlled(scenario, {.checkpoint = saved});
  CHECK(resumed.summary.resumed_trials >= 3e4);
  CHECK(resumed.cases == run({&scenario, 1}).cases);
}

TEST_CASE("a rank that cannot start, or has read other inputs, is named") {
  const Scenario ours = test::make_scenario(kSharedRule);
  const Scenario theirs = test::make_scenario(kSharedRule, R"("seed": 2)");
  Mail mail;
  CHECK_THROWS_WITH(run_on_ranks(mail, ours, nullptr, {}), ContainsSubstring("no such file"));
  CHECK_THROWS_WITH(run_on_ranks(mail, ours, &theirs, {}),
                    ContainsSubstring("rank 1 differs from rank 0 in the seed"));
}

}  // namespace truehit
