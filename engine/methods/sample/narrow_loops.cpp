#include "engine/methods/sample/optimize.h"

namespace truehit::sample {

Program narrow_loops(Program program) {
  if (program.loops.empty()) return program;
  std::vector<Loop*> unlimited;
  for (Loop& loop : program.loops) {
    if (loop.limit == kNoLimit) unlimited.push_back(&loop);
  }
  // A pass counts at least one step, and is counted once it has run.
  for (Loop* loop : unlimited) loop->limit = kMaxWalkSteps + 1;
  program::narrow_loop_ranges_by_branches(program);
  for (Loop* loop : unlimited) loop->limit = kNoLimit;
  return program::prune(std::move(program));
}

}  // namespace truehit::sample
