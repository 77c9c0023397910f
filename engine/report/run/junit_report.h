// A run's results as JUnit XML: a test suite for each scenario, and a test for each case.
#pragma once

#include "engine/report/formats.h"

namespace truehit {

std::unique_ptr<ResultSink> junit_report(std::ostream& out, const ReportOptions& options);

}  // namespace truehit
