#include "engine/methods/sample/optimize.h"

#include <utility>

namespace truehit::sample {

Program optimize(Program program) {
  // A longer program would take longer to optimise than a short run gains.
  constexpr std::size_t kMaxCode = 4096;
  if (program.code.size() > kMaxCode) return program;
  return clear_fractions(tabulate(std::move(program)));
}

}  // namespace truehit::sample
