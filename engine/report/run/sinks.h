// The sinks that write a run's results as they come. JSON's is in commands/run/result_file.
#pragma once

#include <iosfwd>
#include <memory>

#include "engine/report/document/writer.h"
#include "engine/report/formats.h"
#include "engine/report/run/size_budget.h"

namespace truehit::report {

// The one document behind the terminal, Markdown and HTML.
std::unique_ptr<ResultSink> document_sink(std::unique_ptr<DocumentWriter> writer,
                                          const SizeBudget& budget, const ReportOptions& options);

// A row for each case and output, and for each choice of an output with shares.
std::unique_ptr<ResultSink> csv_sink(std::ostream& out, const ReportOptions& options);

// A test suite for each scenario, and a test for each case.
std::unique_ptr<ResultSink> junit_sink(std::ostream& out, const ReportOptions& options);

}  // namespace truehit::report
