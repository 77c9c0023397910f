// What `diff` and `run --baseline` share, and the latter's part in a run.
#pragma once

#include <memory>
#include <string>

#include "engine/commands/diff/diff.h"
#include "tools/cli/command.h"
#include "tools/cli/reports.h"
#include "tools/cli/run_reports.h"

namespace truehit::cli {

Argument tolerance_option(double& tolerance);

// JSON takes the run's results, so that they can be the next baseline, and every other format takes
// the comparison. A terminal gets both. It reads the baseline before it opens any file, so one of
// them may be the baseline itself.
std::unique_ptr<RunReports> baseline_reports(const std::string& baseline,
                                             const DiffOptions& options,
                                             const ReportRequest& request, bool every_row);

}  // namespace truehit::cli
