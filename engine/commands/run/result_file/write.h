// A run's results as JSON, a case a line. docs/reference/results.md describes the fields.
#pragma once

#include <iosfwd>
#include <memory>

#include "engine/commands/run/run.h"
#include "engine/text/json_writer.h"

namespace truehit {

// Goes up when a field changes its meaning or is dropped.
inline constexpr unsigned kJsonFormat = 1;

std::unique_ptr<ResultSink> json_report(std::ostream& out, Spelling spelling = library_spelling);

// Parts that other commands write in the same form, each as one object.
void write_inputs(JsonWriter& json, const std::vector<NamedInput>& inputs);
void write_distribution(JsonWriter& json, const DistributionResult& distribution);

}  // namespace truehit
