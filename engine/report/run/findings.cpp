#include "engine/report/run/findings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/commands/names.h"
#include "engine/report/figure_text.h"
#include "engine/report/run/ranking_text.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

std::string p_value_text(double p_value) {
  return p_value < 1e-300 ? "p < 1e-300" : "p = " + rounded_text(p_value, 2);
}

// Two values that do not match, with as many digits as it takes to show it.
std::pair<std::string, std::string> told_apart(double a, double b, OutputKind kind) {
  const auto write = [&](double value, int digits) {
    return kind == OutputKind::kMean ? rounded_text(value, digits)
                                     : percent_text(value, digits - 3);
  };
  int digits = 6;
  while (digits < 17 && write(a, digits) == write(b, digits)) ++digits;
  if (a == b || write(a, digits) != write(b, digits)) return {write(a, digits), write(b, digits)};
  // Two chances that are both too near 1 for a percentage.
  const auto from_one = [](double value) { return "100% less " + percent_text(1 - value, 3); };
  return {from_one(a), from_one(b)};
}

// The figure of the output, or of the choice whose share is furthest off, and its name.
std::pair<const Figure*, std::string> worst_figure(const OutputResult& output) {
  if (output.shares.empty()) return {&output.figure, output.name};
  const auto worst = std::ranges::min_element(output.shares, {}, [](const Share& share) {
    return share.figure.comparison ? share.figure.comparison->p_value : 1;
  });
  return {&worst->figure, output.name + " = " + worst->choice};
}

std::string mismatch_reason(Mismatch mismatch, const OutputResult& output, std::uint64_t trials) {
  const auto [figure, name] = worst_figure(output);
  const FigureText text = figure_text(*figure, output.kind, trials);
  // The comparison is with the exact value where there is one.
  const bool has_test = figure->comparison &&
                        (mismatch == Mismatch::kSimulationAndExact) == figure->exact.has_value();
  const std::string test =
      has_test ? fmt::format(" ({}{})", p_value_text(figure->comparison->p_value),
                             figure->comparison->approximate() ? ", by an approximate t test" : "")
               : "";
  switch (mismatch) {
    case Mismatch::kSimulationAndExact:
      return fmt::format("{}: the simulation gives {}, but the exact value is {}{}", name,
                         text.empirical, text.exact, test);
    case Mismatch::kSimulationAndFormula:
      return fmt::format("{}: the simulation gives {}, but the formula gives {}{}", name,
                         text.empirical, text.formula, test);
    case Mismatch::kExactAndFormula: {
      const auto [exact, formula] =
          told_apart(figure->exact.value_or(0), figure->formula.value_or(0), output.kind);
      return fmt::format(
          "{}: the exact value is {}, but the formula gives {}{}{}", name, exact,
          figure->rounded_formula ? text.formula : formula,
          output.limit_advice.empty() ? "" : "; a loop's limit may be why: ", output.limit_advice);
    }
    case Mismatch::kHistogramAndExact:
      return fmt::format(
          "{}: the histogram does not fit the exact distribution ({})", name,
          p_value_text(output.distribution ? output.distribution->p_value.value_or(0) : 0));
    case Mismatch::kGivenAndExact:
      return fmt::format("{}: its `given` held in {} of {}, but its exact chance is {}",
                         output.name, count_text(output.n), counted(trials, "trial"),
                         percent_text(output.given_chance.value_or(0), 3));
  }
  return {};
}

// "hit is at least 50% and at most 90%"
std::string claim_statement(const ClaimResult& claim, OutputKind kind) {
  const auto write = kind == OutputKind::kMean ? number_text : plain_percent_text;
  const auto bound = [&](double value, const std::string& expression) {
    if (expression.empty()) return write(value);
    return expression + " = " +
           (kind == OutputKind::kMean ? rounded_text(value) : rounded_text(100 * value) + '%');
  };
  std::vector<std::string> parts;
  if (!claim.is_text.empty()) {
    parts.push_back(claim.is_text);
  } else if (claim.is) {
    parts.push_back(write(*claim.is));
  }
  if (!claim.about.empty()) parts.push_back("about " + claim.about);
  if (claim.min) parts.push_back("at least " + bound(*claim.min, claim.min_text));
  if (claim.max) parts.push_back("at most " + bound(*claim.max, claim.max_text));
  if (claim.other) {
    parts.push_back(fmt::format("{} that of {}", claim.other->is_claimed_lower ? "above" : "below",
                                claim.other->name));
  }
  const char* what = claim.value || !claim.tail.empty() ? "the share of "
                     : kind == OutputKind::kMean        ? "the mean of "
                                                        : "";
  return fmt::format("{}{} is {}", what, claimed_figure(claim), fmt::join(parts, " and "));
}

// "62.100% against 58.300%"
std::string comparison_evidence(const ClaimResult& claim, const OtherCase& other, OutputKind kind) {
  if (!claim.actual) return "there is no value to judge it on";
  const Standing& theirs = other.standing;
  if (!other.error.empty()) return other.id + " fails: " + first_line(other.error);
  if (theirs.is_disputed) return "the formula of " + other.id + " differs from its simulation";
  if (!theirs.is_sound()) {
    return other.id + (theirs.is_cut_off ? " is cut off" : " has no value to judge it on");
  }
  std::string own = estimate_text(*claim.actual, kind, claim.basis, claim.rounded);
  std::string its = standing_text(theirs);
  if (own == its && other.gap == Gap::kClear) {
    std::tie(own, its) = told_apart(*claim.actual, theirs.value, kind);
  }
  if (other.gap == Gap::kNone) return "both are " + own;
  return own + " against " + its +
         (other.gap == Gap::kWithinNoise      ? ", which is within the noise"
          : other.gap == Gap::kWithinRounding ? ", too near a certainty to tell"
                                              : "") +
         (claim.basis == Basis::kFormula || theirs.basis == Basis::kFormula ? ", by the formula"
                                                                            : "") +
         (claim.approximate || theirs.approximate ? ", by an approximate t test" : "");
}

std::string claim_evidence(const ClaimResult& claim, OutputKind kind, std::uint64_t trials) {
  if (claim.other) return comparison_evidence(claim, *claim.other, kind);
  if (!claim.actual) return "there is no value to judge it on";
  if (claim.basis == Basis::kSimulation) {
    const Figure figure{.empirical = claim.actual,
                        .interval = claim.interval,
                        .approximate_interval = claim.approximate};
    const FigureText text = figure_text(figure, kind, trials);
    return "simulated: " + (text.interval.empty() ? text.empirical : text.interval) +
           (claim.approximate ? ", by an approximate t test" : "");
  }
  if (claim.rounded) {
    const bool is_open = claim.verdict == ClaimVerdict::kUndecided;
    return "formula: " + near_certainty_text(*claim.actual) +
           (is_open ? ", too near a certainty to tell" : "");
  }
  // The claim's nearest number decides how many digits it takes to show the gap.
  double nearest = std::numeric_limits<double>::max();
  for (const auto& stated : {claim.is, claim.min, claim.max}) {
    if (stated && *stated != *claim.actual && claim.verdict == ClaimVerdict::kRefuted &&
        std::abs(*stated - *claim.actual) < std::abs(nearest - *claim.actual)) {
      nearest = *stated;
    }
  }
  return fmt::format("{}: {}", name_of(claim.basis),
                     told_apart(*claim.actual, nearest, kind).first);
}

// Whether a claim of never or always passes only because no trial went against it.
bool is_unshown_certainty(const ClaimResult& claim, OutputKind kind) {
  return claim.verdict == ClaimVerdict::kHolds && claim.basis == Basis::kSimulation &&
         kind != OutputKind::kMean && claim.is && (*claim.is <= 0 || *claim.is >= 1);
}

// "it never came up in 1,000 trials, which shows only a chance < 0.757%"
std::string certainty_evidence(const ClaimResult& claim, const CaseResult& result) {
  const auto output = std::ranges::find(result.outputs, claim.of, &OutputResult::name);
  const std::uint64_t trials = output == result.outputs.end() ? result.trials : output->n;
  const Figure figure{.empirical = claim.actual, .interval = claim.interval};
  return fmt::format("it {} came up in {}, which shows only a chance {}",
                     claim.actual == 0.0 ? "never" : "always", counted(trials, "trial"),
                     figure_text(figure, OutputKind::kRate, result.trials).interval);
}

}  // namespace

std::string case_label(std::string_view id, std::string_view scenario_name) {
  if (id.starts_with(scenario_name)) id.remove_prefix(scenario_name.size());
  if (id.starts_with('/')) id.remove_prefix(1);
  if (id.starts_with('[') && id.ends_with(']')) id = id.substr(1, id.size() - 2);
  return std::string(id);
}

std::string name_in_run(const RunFacts& run, std::size_t scenario, const std::string& id) {
  const std::string label = case_label(id, run.scenarios[scenario].name);
  return label.empty() || run.scenarios.size() > 1 ? id : label;
}

std::string claimed_figure(const ClaimResult& claim) {
  return claim.value ? claim.of + " = " + value_text(*claim.value) : claim.subject();
}

OutputKind kind_of_claim(const ClaimResult& claim, const CaseResult& result) {
  const auto output = std::ranges::find(result.outputs, claim.of, &OutputResult::name);
  const bool is_share = claim.value || !claim.tail.empty() || output == result.outputs.end();
  return is_share ? OutputKind::kRate : output->kind;
}

std::string labelled(const std::string& label, const std::string& text) {
  return label.empty() ? text : label + ": " + text;
}

std::uint64_t case_count(const ScenarioFacts& scenario) {
  std::uint64_t cases = 0;
  for (const GroupFacts& group : scenario.groups) cases += group.cases;
  return cases;
}

std::string claim_finding(const ClaimResult& claim, const CaseResult& result) {
  const OutputKind kind = kind_of_claim(claim, result);
  const bool is_unshown = is_unshown_certainty(claim, kind);
  std::string text =
      is_unshown ? "claim not refuted" : fmt::format("claim {}", name_of(claim.verdict));
  if (claim.expect_refuted) text += claim.passed() ? ", as expected" : ", but expected refuted";
  text += ": " + claim_statement(claim, kind);
  if (is_unshown) {
    text += " (" + certainty_evidence(claim, result) + ")";
  } else if (claim.verdict != ClaimVerdict::kHolds || claim.expect_refuted || claim.other ||
             !claim.tail.empty()) {  // whose figures are in no row
    text += " (" + claim_evidence(claim, kind, result.trials) +
            (result.is_cut_off() && claim.actual ? ", but trials are cut off)" : ")");
  } else if (claim.basis == Basis::kSimulation) {
    text += " (on the simulation)";
  } else if (claim.basis == Basis::kFormula) {
    text += " (by the formula)";
  }
  return text;
}

std::string cut_off_reason(const CaseResult& result) {
  const std::string share =
      result.cut_off == 0 && result.cut_off_chance
          ? percent_text(*result.cut_off_chance, 3) + " of trials"
          : count_text(result.cut_off) + " of " + counted(result.trials, "trial");
  return "a loop's limit cuts off " + share + ", which biases the results" +
         (result.cut_off_advice.empty() ? "" : ": " + result.cut_off_advice);
}

std::string t_test_caveat(const OutputResult& output, const CaseResult& result) {
  const bool differs = output.verdict == Verdict::kDiffers && output.figure.comparison &&
                       output.figure.comparison->approximate();
  const auto fails = [&](const ClaimResult& claim) {
    return claim.of == output.name && claim.approximate && !claim.passed() && !result.is_cut_off();
  };
  if (!differs && std::ranges::none_of(result.claims, fails)) return {};
  return "with no exact value, only a t test was left, which can raise a false alarm if rare "
         "values carry much of the mean";
}

bool lacks_figure(const OutputResult& output, const CaseResult& result) {
  const auto has_value = [](const Share& share) { return share.figure.best().has_value(); };
  return result.trials == 0 && !output.figure.best() && output.given_chance != 0.0 &&
         std::ranges::none_of(output.shares, has_value);
}

std::vector<std::string> failure_reasons(const CaseResult& result) {
  std::vector<std::string> reasons;
  if (!result.error.empty()) reasons.push_back(result.error);
  if (result.is_cut_off()) reasons.push_back(cut_off_reason(result));
  for (const OutputResult& output : result.outputs) {
    for (const Mismatch mismatch : output.mismatches) {
      reasons.push_back(mismatch_reason(mismatch, output, result.trials));
    }
  }
  for (const ClaimResult& claim : result.claims) {
    if (!claim.passed()) reasons.push_back(claim_finding(claim, result));
  }
  for (const OutputResult& output : result.outputs) {
    const std::string caveat = t_test_caveat(output, result);
    if (!caveat.empty()) reasons.push_back(output.name + ": " + caveat);
  }
  return reasons;
}

bool reads_as_cut_off(const OutputResult& output, const CaseResult& result) {
  return result.is_cut_off() && output.verdict != Verdict::kDiffers;
}

Cell verdict_cell(const OutputResult& output, const CaseResult& result) {
  if (reads_as_cut_off(output, result)) return {"CUT OFF", {}, Tone::kBad};
  if (output.verdict == Verdict::kAgrees) return {"agrees", {}, Tone::kGood};
  if (output.verdict == Verdict::kDiffers) return {"DIFFERS", {}, Tone::kBad};
  return {"unchecked", {}, Tone::kDoubtful};
}

void count_case(RunSummary& counts, const CaseResult& result) {
  counts.add(result);
  for (const OutputResult& output : result.outputs) {
    if (lacks_figure(output, result)) ++counts.without_figure;
    if (!reads_as_cut_off(output, result)) continue;
    --(output.verdict == Verdict::kAgrees ? counts.agree : counts.unchecked);
  }
}

std::string trials_text(std::uint64_t trials) {
  if (trials == 0) return "no trials";
  return trials == 1 ? "1 trial" : rough_count_text(static_cast<double>(trials)) + " trials";
}

std::string given_text(const OutputResult& output, std::uint64_t trials) {
  if (output.given_chance == 0.0) return "its `given` never holds";
  if (output.n == trials) return {};
  return fmt::format("its `given` held in {} of {}", output.n == 0 ? "none" : count_text(output.n),
                     counted(trials, "trial"));
}

std::string summary_counts(const RunSummary& summary) {
  std::vector<std::string> parts;
  const auto add_outputs = [&](std::uint64_t count, const char* one, const char* many) {
    if (count == 0) return;
    parts.push_back((parts.empty() ? counted(count, "output") : count_text(count)) + ' ' +
                    (count == 1 ? one : many));
  };
  add_outputs(summary.differ, "differs", "differ");
  add_outputs(summary.agree, "agrees", "agree");
  add_outputs(summary.unchecked, "unchecked", "unchecked");
  if (summary.failed_claims != 0) {
    parts.push_back(counted(summary.failed_claims, "claim") + " failed");
  } else if (summary.claims != 0) {
    parts.push_back(counted(summary.claims, "claim") + " passed");
  }
  if (summary.cut_off != 0) parts.push_back(count_text(summary.cut_off) + " cut off");
  if (summary.errors != 0) parts.push_back(counted(summary.errors, "error"));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string imprecise_text(const RunSummary& summary) {
  return counted(summary.imprecise, "case") +
         " did not reach the precision asked for, which would take too many trials.";
}

Message lowered_trials_text(const std::string& how) {
  return "The default trials were lowered " + how +
         ", since a loop with no `limit` makes them long. Set " + setting("trials") + " for more.";
}

Message without_figure_text(std::uint64_t outputs) {
  return counted(outputs, "output") + (outputs == 1 ? " has" : " have") +
         " no figure: neither an exact value nor a formula. Ask for some " + setting("trials") +
         ".";
}

std::string scope_text(const RunSummary& summary) {
  const bool has_compared = summary.agree + summary.differ > 0;
  const std::string methods = "that independent methods give the same figures";
  if (summary.claims > 0) {
    return "Checked: the scenario's claims" + (has_compared ? ", and " + methods : "") + '.';
  }
  return (has_compared ? "Checked: only " + methods : "The figures were not checked") +
         ". No claim says what they should be, so this is no verdict on the game.";
}

RunVerdict run_verdict(const RunSummary& summary, std::uint64_t planned_cases) {
  StyledText word{"Passed", Tone::kGood};
  std::string text = counted(summary.cases, "case");
  if (summary.interrupted) {
    word = {"Interrupted", Tone::kDoubtful};
    text = fmt::format("after {} of {}", count_text(summary.cases), counted(planned_cases, "case"));
  } else if (summary.failed != 0) {
    word = {"FAILED", Tone::kBad};
    text = count_text(summary.failed) + " of " + text;
  } else if (summary.without_figure > 0 && summary.without_figure == summary.unchecked &&
             summary.agree == 0) {
    word = {"No figure", Tone::kDoubtful};
    text = "in " + text;
  }
  const std::string counts = summary_counts(summary);
  return {word, text + (counts.empty() ? "." : ": " + counts + '.')};
}

}  // namespace truehit::report
