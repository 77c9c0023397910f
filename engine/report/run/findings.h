// What a result means, in sentences that any format can use. Users' text in them is not escaped.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"

namespace truehit::report {

// A case's id without its scenario's name.
std::string case_label(std::string_view id, std::string_view scenario_name);

// The same, or the whole id where that is empty or the run has several scenarios.
std::string name_in_run(const RunFacts& run, std::size_t scenario, const std::string& id);

// "label: text", or the text alone for a case with no label.
std::string labelled(const std::string& label, const std::string& text);

std::uint64_t case_count(const ScenarioFacts& scenario);

// "hit", "kind = torpedo" or "rounds <= 8", and whether that is a mean or a chance.
std::string claimed_figure(const ClaimResult& claim);
OutputKind kind_of_claim(const ClaimResult& claim, const CaseResult& result);

// "claim refuted, as expected: hit is about 98.6% (exact: 98.889%)", for a claim of `result`.
std::string claim_finding(const ClaimResult& claim, const CaseResult& result);

// Why a case did not pass, in a sentence for each reason. Empty if it passed.
std::vector<std::string> failure_reasons(const CaseResult& result);

std::string cut_off_reason(const CaseResult& result);

// The warning that a failure of this output, or of a claim about it, rests on a t test. Else empty.
std::string t_test_caveat(const OutputResult& output, const CaseResult& result);

// Whether no method gave the output a value, for want of trials.
bool lacks_figure(const OutputResult& output, const CaseResult& result);
Message without_figure_text(std::uint64_t outputs);

// A cut-off biases all methods alike, so an output that they agree on reads CUT OFF.
bool reads_as_cut_off(const OutputResult& output, const CaseResult& result);
Cell verdict_cell(const OutputResult& output, const CaseResult& result);

// RunSummary::add(), but an output that reads CUT OFF counts neither as agreeing nor as unchecked.
// It also counts the outputs without a figure.
void count_case(RunSummary& counts, const CaseResult& result);

// "no trials", "1 trial", "10 million trials"
std::string trials_text(std::uint64_t trials);

// How often the condition of an output with a `given` held, if it did not always.
std::string given_text(const OutputResult& output, std::uint64_t trials);

// "12 outputs agree, 1 unchecked, 5 claims passed"
std::string summary_counts(const RunSummary& summary);

// "2 cases did not reach the precision asked for, which would take too many trials."
std::string imprecise_text(const RunSummary& summary);

// "The default trials were lowered in 2 cases, since...", where `how` is "in 2 cases".
Message lowered_trials_text(const std::string& how);

// What a verdict with these counts does and does not rest on.
std::string scope_text(const RunSummary& summary);

struct RunVerdict {
  StyledText word;       // "FAILED"
  std::string sentence;  // "1 of 12 cases: 1 output differs, 11 agree."
};

RunVerdict run_verdict(const RunSummary& summary, std::uint64_t planned_cases);

}  // namespace truehit::report
