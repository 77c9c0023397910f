// The answer of `truehit explain`.
#pragma once

#include <iosfwd>
#include <span>

#include "engine/commands/explain/explain.h"
#include "engine/report/document/document.h"

namespace truehit {

Document explain_document(std::span<const Explanation> cases);
void write_explain_json(std::ostream& out, std::span<const Explanation> cases);

}  // namespace truehit
