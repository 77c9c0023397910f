// The report of the `rules` command: what a rule takes and gives, or a line for each built-in rule.
#pragma once

#include <iosfwd>

#include "engine/commands/rules/rules.h"
#include "engine/report/document/document.h"
#include "engine/report/formats.h"

namespace truehit {

Document document_of(const RulesResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const RulesResult& result, const ReportOptions& options);

}  // namespace truehit
