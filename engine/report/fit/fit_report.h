// What a fit found, for people and as JSON. docs/reference/fit.md describes both.
#pragma once

#include <iosfwd>

#include "engine/commands/fit/results.h"
#include "engine/report/document/document.h"
#include "engine/report/formats.h"

namespace truehit {

Document document_of(const FitResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const FitResult& result, const ReportOptions& options);

}  // namespace truehit
