// The parts of a fit's document. Each adds nothing if it has nothing to say.
#pragma once

#include "engine/report/fit/fit_report.h"

namespace truehit::report {

void add_unknowns(Document& document, const FitResult& result);
void add_rivals(Document& document, const FitResult& result);

}  // namespace truehit::report
