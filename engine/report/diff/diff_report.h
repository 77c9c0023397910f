// A comparison of two results, as a document and as JSON. docs/reference/diff.md describes both.
#pragma once

#include <iosfwd>

#include "engine/commands/diff/diff.h"
#include "engine/report/document/document.h"
#include "engine/report/formats.h"

namespace truehit {

// CSV and JUnit always have every case. If the later result is of a run that has just been made,
// the document also reports the cases that failed that run's own checks.
Document document_of(const DiffResult& result, const ReportOptions& options);

void write_json(std::ostream& out, const DiffResult& result, const ReportOptions& options);

}  // namespace truehit
