// A comparison of two results, for people and for programs. docs/regressions.md describes both.
#pragma once

#include <iosfwd>

#include "engine/commands/diff/diff.h"
#include "engine/report/document/document.h"

namespace truehit {

// Long lists are cut short unless `every_row` is set. CSV and JUnit always have every case.
Document diff_document(const Diff& diff, bool every_row = false);

void write_diff_json(std::ostream& out, const Diff& diff);

}  // namespace truehit
