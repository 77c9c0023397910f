#include "tools/cli/progress_bar.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <utility>

#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "tools/cli/streams.h"

namespace truehit::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 4 ? size.ws_col : 80;
}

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

}  // namespace

ProgressBar::ProgressBar()
    : is_wanted_(is_terminal(STDERR_FILENO)), shares_terminal_(is_terminal(STDOUT_FILENO)) {}

void ProgressBar::show(const Progress& progress) {
  constexpr double kQuietSeconds = 0.3;  // a quick command needs no bar
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (!is_wanted_ || is_mid_line_ || seconds < kQuietSeconds) return;
  // A line that wrapped could not be erased.
  write_standard_error(std::string(kEraseLine) +
                       shortened(progress_text(progress, seconds), terminal_width() - 1));
  is_shown_ = true;
}

void ProgressBar::make_way_for(std::string_view text) {
  erase();
  is_mid_line_ = shares_terminal_ && !text.ends_with('\n');
}

void ProgressBar::erase() {
  if (std::exchange(is_shown_, false)) write_standard_error(kEraseLine);
}

}  // namespace truehit::cli
