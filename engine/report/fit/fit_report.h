// What a fit found, for people and as JSON. docs/fitting.md describes both.
#pragma once

#include <iosfwd>

#include "engine/commands/fit/results.h"
#include "engine/report/document/document.h"

namespace truehit {

Document fit_document(const FitResult& result);

void write_fit_json(std::ostream& out, const FitResult& result);

}  // namespace truehit
