// The report of the `rules` command: what a rule takes and gives, or a line for each built-in rule.
#pragma once

#include <iosfwd>
#include <span>

#include "engine/commands/rules/rules.h"
#include "engine/report/document/document.h"
#include "engine/report/document/page.h"
#include "engine/report/formats.h"

namespace truehit {

Document document_of(const RulesResult& result, const ReportOptions& options);
void write_json(std::ostream& out, const RulesResult& result, const ReportOptions& options);

void print_rule_table(Page& page, const Rule& rule);
void write_rule_json(std::ostream& out, const Rule& rule);
void print_rule_table(Page& page, std::span<const Rule> rules);
void write_rule_json(std::ostream& out, std::span<const Rule> rules);

}  // namespace truehit
