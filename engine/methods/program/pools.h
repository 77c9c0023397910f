// Binds a case a second time, with its pools as one method needs them: for the solver, face by
// face.
//
// A pool here is a call of `pool` or `deal`, or a comprehension of like draws. If a rule reads one
// only in ways that ignore its order, all that matters is how many of its elements show each face.
// Those counts are drawn one after another from the elements left, so the solver never holds the
// whole pool. The samplers never see such a program: they roll every die.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "engine/methods/program/program.h"
#include "engine/methods/tally/outcome.h"

namespace truehit {

// A pool with more faces than this is solved an element at a time.
inline constexpr std::size_t kMaxFaces = 10'000;

struct Pools {
  Inputs inputs;
  std::set<const Expr*> sites;  // the pools that would be costly to solve an element at a time
  bool has_short_deal = false;  // of a few cards, from a fixed deck with many kinds
};

// The values of one element, ascending. Those that are missing have the chance `left_out` in all.
struct Faces {
  std::vector<Outcome> table;
  double left_out = 0;
};

// Finds the faces of a program's first output, unless it is too costly, can fail or can be cut off.
using FaceFinder = std::function<std::optional<Faces>(Program)>;

// `program` must have `pools`. Gives nothing if each of them is read in order after all, or if the
// result would be past a limit.
std::optional<Program> bind_by_face(const Program& program, const FaceFinder& find_faces);

// For the sampler. A short deal compares each card with the cards before it, in place of keeping a
// count of each kind. That takes far fewer steps, but would give the solver far more states.
Program bind_by_place(Program program);

}  // namespace truehit
