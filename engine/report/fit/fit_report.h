// What a fit found, for people and as JSON. docs/fitting.md describes both.
#pragma once

#include <iosfwd>

#include "engine/commands/fit/results.h"
#include "engine/report/document/document.h"
#include "engine/report/formats.h"

namespace truehit {

Document fit_document(const FitResult& result);

void write_fit_json(std::ostream& out, const FitResult& result);

inline Document document_of(const FitResult& result, const ReportOptions& /*options*/) {
  return fit_document(result);
}
inline void write_json(std::ostream& out, const FitResult& result,
                       const ReportOptions& /*options*/) {
  write_fit_json(out, result);
}

}  // namespace truehit
