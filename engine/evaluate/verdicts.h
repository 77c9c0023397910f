// Holds an output's simulation, exact value and closed form against each other.
#pragma once

#include <cstdint>

#include "engine/evaluate/evidence.h"
#include "engine/evaluate/figure.h"

namespace truehit {

// `trials` are those of the case, whether or not the output's `given` held.
OutputResult judge_output(const Rule& rule, const Evidence& evidence, std::uint64_t trials,
                          Levels levels);

// The most tests of `levels.test` by which judge_output() can raise a false alarm.
unsigned count_tests(const Output& output, bool with_exact);

}  // namespace truehit
