#include "tools/call/progress_text.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::call {

std::string progress_text(const Progress& progress, double seconds) {
  constexpr int kBarWidth = 24;
  if (progress.total == 0) return counted(progress.done, progress.unit) + " so far";
  const double done = progress.fraction.value_or(static_cast<double>(progress.done) /
                                                 static_cast<double>(progress.total));
  std::string line;
  for (int i = 0; i < kBarWidth; ++i) line += i + 0.5 < done * kBarWidth ? "█" : "░";
  line += fmt::format(" {:3.0f}%  {} of {}", std::floor(100 * done), count_text(progress.done),
                      counted(progress.total, progress.unit));
  if (done <= 0 || done >= 1) return line;
  return line + "  " + duration_text(std::ceil(seconds * (1 - done) / done)) + " left";
}

}  // namespace truehit::call
