// A case as rows of a table: its figures and verdicts, with its remarks and claims as notes.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"
#include "engine/text/error.h"

namespace truehit::report {

// The cases of one scenario, which all have the same outputs.
class CaseRows {
 public:
  CaseRows(std::string scenario_name, double confidence, Spelling spelling);

  // A case says how many trials it had, unless they are the usual ones.
  void add(const CaseResult& result, std::uint64_t usual_trials);

  Table& table() { return table_; }

 private:
  void add_output(const OutputResult& output, const CaseResult& result, const std::string& label);
  void add_note(TableRow subject, std::string text, Tone tone = Tone::kFaint);
  bool is_first_mention(const std::string& text) { return mentioned_.insert(text).second; }

  std::string scenario_name_;
  Spelling spelling_;
  Table table_;
  std::optional<std::size_t> noted_group_;  // a sweep's cases share a note, which is shown once
  std::set<std::string> mentioned_;
};

// A case's id without its scenario's name.
std::string case_label(std::string_view id, std::string_view scenario_name);

// "label: text", or the text alone for a case with no label.
std::string labelled(const std::string& label, const std::string& text);

std::uint64_t case_count(const ScenarioFacts& scenario);

}  // namespace truehit::report
