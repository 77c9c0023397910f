// The answer of `truehit rate`.
#pragma once

#include <iosfwd>

#include "engine/commands/rate/rate.h"
#include "engine/report/document/document.h"
#include "engine/report/formats.h"

namespace truehit {

Document document_of(const RateResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const RateResult& result, const ReportOptions& options);

}  // namespace truehit
