// Where in a rule a fault lies, and what can go wrong once a rule meets a case, worded once so that
// every method says the same. The caller adds the case's id.
#pragma once

#include <string>

#include "engine/rule/tree.h"
#include "engine/text/error.h"

namespace truehit {

// A position as users see it. The excerpt is the line, cut short if it is long, with carets that
// line up on a terminal.
Place place_of(const Source& source, Position at);
Place place_of(const Rule& rule, Position at);

// Whether a draw is defined for these arguments:
//   chance   always
//   randint  whole ends within kMaxWhole, low <= high, and high - low < kMaxWhole
//   dice     whole, 0 <= n <= kMaxLoopLimit, sides >= 1, and max(n, 1) * sides <= kMaxWhole
//   uniform  low <= high, and high - low is finite
//   normal   sd >= 0, and abs(mean) + 40 * sd is finite
bool can_draw(Draw draw, double a, double b);

// Whether a for, sum or any can walk low..high: whole ends within kMaxWhole, and at most
// kMaxLoopLimit elements.
bool can_walk(double low, double high);

TrialError not_finite_error(const Rule& rule, Position at, Operator op, double a, double b);
TrialError bad_draw_error(const Rule& rule, Position at, Draw draw, double a, double b);
TrialError bad_range_error(const Rule& rule, Position at, double low, double high);
TrialError no_arm_error(const Rule& rule, Position at, double value);

// For a trial that passes the limit on steps inside a loop with no `limit`.
TrialError endless_loop_error(const Rule& rule, Position loop, std::uint64_t passes);

// Errors that refuse the case.
InputError missing_input_error(const Rule& rule, Position read_at, const Input& input);
InputError bad_default_error(const Rule& rule, const Input& input, double value);
InputError unmet_requirement_error(const Rule& rule, const Statement& requirement);
InputError too_many_operations_error(const Rule& rule, Position at);
InputError too_many_steps_error(const Rule& rule, Position at);

// A type as a rule writes it, such as `int 0..100`.
std::string type_text(const Rule& rule, const ScalarType& type);

// Whether `value` is one that `type` allows.
bool fits(const ScalarType& type, double value);

}  // namespace truehit
