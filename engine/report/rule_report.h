// What a rule takes and gives, for `truehit rules`.
#pragma once

#include <iosfwd>
#include <span>

#include "engine/report/document/page.h"
#include "engine/rule/tree.h"

namespace truehit {

// One rule's inputs and outputs.
void print_rule_table(Page& page, const Rule& rule);
void write_rule_json(std::ostream& out, const Rule& rule);

// A line for each. Shared parts, which have no outputs, are listed apart.
void print_rule_table(Page& page, std::span<const Rule> rules);
void write_rule_json(std::ostream& out, std::span<const Rule> rules);

}  // namespace truehit
