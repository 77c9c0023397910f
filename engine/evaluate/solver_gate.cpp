#include "engine/evaluate/solver_gate.h"

#include <memory>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace truehit {

std::optional<ExactSolution> SolverGate::solve(const Program& program,
                                               const std::atomic<bool>& stop) {
  const auto leave = [](SolverGate* gate) {
#ifdef __GLIBC__
    malloc_trim(0);  // or each thread's heap would keep what its largest solve took
#endif
    const std::scoped_lock lock(gate->mutex_);
    ++gate->free_places_;
    gate->freed_.notify_one();
  };
  std::unique_ptr<SolverGate, decltype(leave)> place(nullptr, leave);
  const auto enter = [&] {
    if (place) return;
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return free_places_ > 0; });
    --free_places_;
    place.reset(this);
  };
  return solve_exactly(program, budget_, stop, {budget_.megabytes / 4 / threads_, enter});
}

}  // namespace truehit
