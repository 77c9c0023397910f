// What earlier attempts to bind a case have found out.
//
// Some choices must be made before the facts are in: how long a list inside a loop can get is known
// only once the loop's ranges are, and how a pool is read only after it is drawn. So an attempt
// hopes for the best, notes here where it was wrong, and is then made again.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "engine/methods/program/list.h"

namespace truehit::program {

struct Hindsight {
  std::map<const Expr*, std::size_t> capacities;  // by the expression that gives the length
  // By a loop's assignment to the variable, and the variable's capacity before the loop
  std::map<std::pair<const Statement*, std::size_t>, Shape> shapes;
  std::set<const Expr*> by_face;     // the pools that are still to be bound face by face
  std::set<const Expr*> read_again;  // the pools that have more than one reader
  std::set<const Expr*> indexed;     // the pools that are read at many places once sorted
  bool deals_by_place = false;       // see bind_by_place()

  // A length that depends on its own list, as in `n = sum(d > 1 for d in pool(n + 1, 6))`, can need
  // one more element with each attempt. So after a few, a capacity that is too small is doubled.
  bool doubles_capacities = false;

  std::optional<Position> mistake;  // where the current attempt was last found wrong
  std::size_t steps = 0;            // of all the attempts
};

}  // namespace truehit::program
