// The rows of the terminal table: a case's figures, verdicts and claims.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "engine/commands/run/results.h"
#include "engine/report/document/columns.h"

namespace truehit::report {

// The cases of one scenario, which all have the same outputs.
class CaseRows {
 public:
  CaseRows(std::string scenario_name, double confidence);

  void add(const CaseResult& result);
  void add_note(StyledText text) { table_.add_note(std::move(text)); }

  // Prints what has been added since the last time.
  void print(Page& page) { table_.print(page); }

 private:
  void add_output(const OutputResult& output, const CaseResult& result, std::string label,
                  std::size_t indent);
  void add_remark(const std::string& text, std::size_t indent);
  void add_claims(const CaseResult& result, std::size_t indent);

  std::string scenario_name_;
  Columns table_;
  std::optional<std::size_t> noted_group_;  // a sweep's cases share a note, which is shown once
  std::set<std::string> explained_;         // the remarks that have been made, for the same reason
};

// A case's id without its scenario's name.
std::string case_label(std::string_view id, std::string_view scenario_name);

}  // namespace truehit::report
