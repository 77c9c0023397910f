// A run's results for people to read later. Both are one Document, and differ in its size.
#pragma once

#include "engine/report/formats.h"

namespace truehit {

std::unique_ptr<ResultSink> markdown_report(std::ostream& out, const ReportOptions& options);
std::unique_ptr<ResultSink> html_report(std::ostream& out, const ReportOptions& options);

}  // namespace truehit
