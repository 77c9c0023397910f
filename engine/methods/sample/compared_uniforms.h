// Uniform draws that a rule only compares, with a number or with each other. The rule sees just
// the answer, which the draws' first 16 bits nearly always give.
#pragma once

#include <vector>

#include "engine/methods/sample/kernel_choice.h"

namespace truehit::sample {

// Marks each such draw. A program that makes Draws::kAll has none, since it reports their values.
std::vector<bool> find_compared_uniforms(const Program& program);

// The kernel that makes the draws of this comparison, and gives its answer.
KernelChoice choose_for_compared_uniforms(const Program& program, ValueId comparison);

}  // namespace truehit::sample
