#include "engine/commands/solve/solve.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "tests/planted/modelled_rule.h"
#include "tests/planted/rounds.h"
#include "tests/support/catch.h"
#include "tests/support/memory_files.h"

namespace truehit::test::modelled {
namespace {

// A target that the rule reaches at the value `planted`, unless it is one of "never" or "always".
struct Question {
  ModelledRule rule;
  double planted = 0;
  std::string sign;
  double target = 0;

  std::string want() const { return fmt::format("{} {} {}", rule.mechanic.quantity, sign, target); }
  Truth truth(double a) const { return rule.truth(a, rule.usual_b); }

  // Nothing where the figure is so near the target that the stated slack decides.
  std::optional<bool> is_met(double a) const {
    const Truth there = truth(a);
    if (!there.is_sound()) return false;
    double excess = there.figure.value_or(0) - target;
    const bool is_sharp = rule.mechanic.is_chance && (target == 0 || target == 1);
    if (!is_sharp && std::abs(excess) < 2e-9 * std::max(rule.mechanic.scale, std::abs(target))) {
      const double room = rule.mechanic.is_chance ? std::min(target, 1 - target) : std::abs(target);
      if (std::abs(excess) > 1e-12 * room || (rule.mechanic.is_chance && room < 1e-9)) return {};
      excess = 0;
    }
    return excess == 0 ? sign.ends_with('=') : sign.starts_with(excess > 0 ? '>' : '<');
  }

  Answer answer(const Settings& settings, std::uint64_t trials = 2000) const {
    const MemoryFiles files({{"p.rule", rule.text()}});
    const SolveRequest request{{.paths = {"p.rule"}, .trials = trials}, {}, "a", want()};
    return solve(request, settings, {.files = &files}).answers.at(0);
  }
};

Question make_question(Picker& pick, bool is_whole,
                       const std::function<bool(const Mechanic&)>& suits) {
  constexpr std::array kSigns{"<", "<=", "=", ">=", ">"};
  for (;;) {
    Question question{make_rule(pick, is_whole, suits)};
    question.planted = question.rule.any_a(pick);
    question.sign = kSigns.at(pick.between(0, 4));
    const Truth truth = question.truth(question.planted);
    question.target = truth.figure.value_or(0);
    if (question.rule.mechanic.is_chance && question.rule.mechanic.is_solved && pick.one_in(4)) {
      question.target = pick.between(0, 1);
    }
    if (truth.is_sound()) return question;
  }
}

bool lists(const Answer& answer, double a, double margin = 0) {
  return std::ranges::any_of(answer.ranges, [&](const ProbeRange& range) {
    return range.low.at - margin <= a && a <= range.high.at + margin;
  });
}

bool is_solved(const Mechanic& mechanic) {
  return mechanic.is_solved;
}

bool is_unsolved(const Mechanic& mechanic) {
  return !mechanic.is_solved;
}

void check_each_whole_value(const Question& question, const Answer& answer) {
  for (int a = 0; a <= question.rule.most_a; ++a) {
    CAPTURE(a);
    if (const std::optional<bool> met = question.is_met(a)) REQUIRE(lists(answer, a) == *met);
  }
}

// The values that are scanned are right, and so are both sides of each end of a range.
void check_real_ranges(const Question& question, const Answer& answer) {
  const double most = question.rule.most_a;
  const auto check = [&](double a) {
    CAPTURE(fmt::format("{}", a));
    const std::optional<bool> met = a < 0 || a > most ? false : question.is_met(a);
    // Bisection may stop anywhere within the slack, or within the rounding of the level.
    if (met && lists(answer, a) != *met) REQUIRE(lists(answer, a, *met ? 1e-12 : -1e-12) == *met);
  };
  for (int step = 0; step <= 2000; step += 8) check(std::lerp(0.0, most, step / 2000.0));
  for (const ProbeRange& range : answer.ranges) {
    for (const double a :
         {range.low.at, range.high.at, range.low.at - 1e-9, range.high.at + 1e-9}) {
      check(a);
    }
  }
}

}  // namespace

TEST_CASE("solve lists just the whole values that meet a planted target") {
  for (std::size_t round = 0; round < planted_rounds(150, 5000); ++round) {
    Picker pick(round);
    Question question = make_question(pick, true, {});
    question.rule.has_formula = question.rule.has_formula || !question.rule.mechanic.is_solved;
    CAPTURE(round, question.rule.text(), question.want());
    const Answer answer = question.answer({.threads = 1, .seed = round, .alpha = 1e-9});
    REQUIRE_FALSE(answer.disagreement);
    check_each_whole_value(question, answer);

    std::uint64_t cut_off = 0;
    std::uint64_t skipped = 0;
    for (int a = 0; a <= question.rule.most_a; ++a) {
      cut_off += question.truth(a).is_cut_off() ? 1 : 0;
      skipped += question.truth(a).figure ? 0 : 1;
    }
    REQUIRE(answer.cut_off == cut_off);
    if (answer.basis == Basis::kExact) REQUIRE(answer.skipped == skipped);
  }
}

TEST_CASE("solve finds the real values that meet a planted target") {
  for (std::size_t round = 0; round < planted_rounds(12, 600); ++round) {
    Picker pick(round);
    Question question = make_question(pick, false, {});
    question.rule.has_formula = question.rule.has_formula || !question.rule.mechanic.is_solved;
    CAPTURE(round, question.rule.text(), question.want(), question.planted);
    const Answer answer = question.answer({.threads = 1, .seed = round, .alpha = 1e-9});
    REQUIRE_FALSE(answer.disagreement);
    check_real_ranges(question, answer);

    // Only a range that lies within one step, with no crossing to point to it, may be missed.
    const double step = question.rule.most_a / 2000;
    const double below = std::floor(question.planted / step) * step;
    const double before = question.truth(below).figure.value_or(0) - question.target;
    const double after = question.truth(below + step).figure.value_or(0) - question.target;
    const bool shows = before * after < 0 || (before == 0 && after == 0);
    if (shows && question.is_met(question.planted) == true) {
      REQUIRE(lists(answer, question.planted, 1e-6));
    }
  }
}

TEST_CASE("solve never passes on an answer that a wrong formula gave it") {
  std::size_t caught = 0;
  const std::size_t rounds = planted_rounds(100, 3000);
  for (std::size_t round = 0; round < rounds; ++round) {
    Picker pick(round);
    Question question = make_question(
        pick, true, [](const Mechanic& one) { return is_solved(one) && !one.formula.empty(); });
    const double from = question.rule.any_a(pick);
    question.rule.has_formula = true;
    question.rule.slip = {from, from + pick.between(0, 9), pick.one_in(2) ? 30.0 : -30.0};
    CAPTURE(round, question.rule.text(), question.want());
    const Answer answer = question.answer({.threads = 1});
    if (!answer.disagreement) {
      check_each_whole_value(question, answer);
      continue;
    }
    ++caught;
    const double at = answer.disagreement->at;
    REQUIRE((at >= question.rule.slip.from && at <= question.rule.slip.to));
  }
  CHECK(caught >= rounds / 10);
}

TEST_CASE("solve by simulation misplaces a value no more often than alpha, and decides the clear",
          "[long]") {
  constexpr double kAlpha = 0.05;
  std::size_t misplaced = 0;
  std::size_t missed = 0;
  const std::size_t rounds = planted_rounds(100, 1000);
  for (std::size_t round = 0; round < rounds; ++round) {
    Picker pick(round);
    Question question = make_question(pick, round % 50 != 0, is_unsolved);
    question.rule.has_formula = false;
    CAPTURE(round, question.rule.text(), question.want());
    const Answer answer = question.answer({.threads = 1, .seed = round, .alpha = kAlpha});
    REQUIRE(answer.basis == Basis::kSimulation);
    bool is_wrong = false;
    bool is_uncovered = false;
    for (const Probe& probe : answer.curve) {
      CAPTURE(probe.at);
      const double figure = question.truth(probe.at).figure.value_or(0);
      const bool met = question.is_met(probe.at).value_or(lists(answer, probe.at));
      // A bound must be cleared, while an equality need only not be rejected.
      is_wrong = is_wrong || (lists(answer, probe.at) != met && met == (question.sign == "="));
      is_uncovered = is_uncovered || !probe.reading.interval.contains(figure);
      if (std::abs(figure - question.target) > 0.15 * question.rule.mechanic.scale) {
        REQUIRE(lists(answer, probe.at) == met);
      }
    }
    misplaced += is_wrong ? 1 : 0;
    missed += is_uncovered ? 1 : 0;
  }
  CHECK(misplaced <= most_false_alarms(rounds, kAlpha));
  CHECK(missed <= most_false_alarms(rounds, kAlpha));
}

TEST_CASE("solve doubts a true formula no more often than alpha, and catches a wrong one by trials",
          "[long]") {
  constexpr double kAlpha = 0.05;
  std::size_t doubted = 0;
  const std::size_t rounds = planted_rounds(60, 2000);
  for (std::size_t round = 0; round < rounds; ++round) {
    Picker pick(round);
    Question question = make_question(pick, true, is_unsolved);
    const Settings settings{.threads = 1, .seed = round, .alpha = kAlpha};
    question.rule.has_formula = true;
    doubted += question.answer(settings).disagreement ? 1 : 0;

    question.rule.mechanic.formula =
        fmt::format("({}) - {}", question.rule.mechanic.formula, question.rule.mechanic.scale / 5);
    CAPTURE(round, question.rule.text(), question.want());
    REQUIRE(question.answer(settings).disagreement);
  }
  CHECK(doubted <= most_false_alarms(rounds, kAlpha));
}

// The product of two normal draws is below 0 in half of all trials, so no case meets the target.
TEST_CASE("solve has one alpha for all of its cases") {
  constexpr double kAlpha = 0.1;
  const MemoryFiles files({{std::string("p.rule"),
                            "input a: int 0..0\ninput b: int\n"
                            "output y = normal(0, 1) * normal(0, 1) < a * b"}});
  const SolveRequest request{{{"p.rule"}, {"b=1..40"}, 500}, {}, "a", "y > 50%"};
  std::size_t alarms = 0;
  const std::size_t rounds = planted_rounds(40, 1000);
  for (std::size_t round = 0; round < rounds; ++round) {
    const SolveResult result =
        solve(request, {.threads = 1, .seed = round, .alpha = kAlpha}, {.files = &files});
    alarms += std::ranges::any_of(result.answers, &Answer::passed) ? 1 : 0;
  }
  CHECK(alarms <= most_false_alarms(rounds, kAlpha));
}

}  // namespace truehit::test::modelled
