#include "engine/methods/sample/optimize.h"

namespace truehit::sample {

Program narrow_unlimited_loops(Program program) {
  std::vector<Loop*> unlimited;
  for (Loop& loop : program.loops) {
    if (loop.limit == kNoLimit) unlimited.push_back(&loop);
  }
  if (unlimited.empty()) return program;
  // A pass counts at least one step, and is counted once it has run.
  for (Loop* loop : unlimited) loop->limit = kMaxWalkSteps + 1;
  program::narrow_loop_ranges(program, {});
  for (Loop* loop : unlimited) loop->limit = kNoLimit;
  return program::prune(std::move(program));
}

}  // namespace truehit::sample
