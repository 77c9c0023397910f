// The result of each command but `run`, as a document and as JSON, for write_report().
#pragma once

#include <iosfwd>

#include "engine/commands/diff/diff.h"
#include "engine/commands/explain/explain.h"
#include "engine/commands/fit/results.h"
#include "engine/commands/rate/rate.h"
#include "engine/commands/rules/rules.h"
#include "engine/commands/solve/solve.h"
#include "engine/report/document/document.h"
#include "engine/report/formats.h"

namespace truehit {

// If the later result is of a run that has just been made, a diff's document also reports the cases
// that failed that run's own checks.
Document document_of(const DiffResult& diff, const ReportOptions& options);
Document document_of(const ExplainResult& result, const ReportOptions& options);
Document document_of(const FitResult& result, const ReportOptions& options);
Document document_of(const RateResult& result, const ReportOptions& options);
Document document_of(const RulesResult& result, const ReportOptions& options);
Document document_of(const SolveResult& result, const ReportOptions& options);

void write_json(std::ostream& out, const DiffResult& diff, const ReportOptions& options);
void write_json(std::ostream& out, const ExplainResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const FitResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const RateResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const RulesResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const SolveResult& result, const ReportOptions& options);

// A diff's CSV and JUnit have an entry for every case, so they are written with no document.
void write_report(std::ostream& out, const DiffResult& diff, const Format& format,
                  const ReportOptions& options);

}  // namespace truehit
