// A run's results as CSV, written as they come. docs/reports.md describes the columns.
#pragma once

#include <iosfwd>
#include <memory>

#include "engine/commands/run/run.h"

namespace truehit {

std::unique_ptr<ResultSink> csv_report(std::ostream& out);

}  // namespace truehit
