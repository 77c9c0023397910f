// The answer of `truehit rate`.
#pragma once

#include <iosfwd>

#include "engine/commands/rate/rate.h"
#include "engine/report/document/document.h"

namespace truehit {

Document rate_document(const Rate& rate);
void write_rate_json(std::ostream& out, const Rate& rate);

}  // namespace truehit
