// The sections of a fit's document on its unknowns and its rivals, if it has any.
#pragma once

#include "engine/report/fit/fit_report.h"

namespace truehit::report {

void add_unknowns(Document& document, const FitResult& result, Spelling spelling);
void add_rivals(Document& document, const FitResult& result);

}  // namespace truehit::report
