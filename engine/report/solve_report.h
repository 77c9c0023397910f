// The answer of `truehit solve`.
#pragma once

#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "engine/commands/solve/solve.h"
#include "engine/report/document/document.h"
#include "engine/report/formats.h"

namespace truehit {

Document document_of(const SolveResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const SolveResult& result, const ReportOptions& options);

}  // namespace truehit
