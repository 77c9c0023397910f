// The answer of `truehit explain`.
#pragma once

#include <iosfwd>

#include "engine/commands/explain/explain.h"
#include "engine/report/document/document.h"
#include "engine/report/formats.h"

namespace truehit {

Document document_of(const ExplainResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const ExplainResult& result, const ReportOptions& options);

}  // namespace truehit
