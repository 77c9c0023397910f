// A run's results for a terminal. docs/results.md says how to read them.
#pragma once

#include <iosfwd>
#include <memory>

#include "engine/commands/run/run.h"
#include "engine/report/formats.h"

namespace truehit {

std::unique_ptr<ResultSink> table_report(std::ostream& out, const ReportOptions& options);

}  // namespace truehit
