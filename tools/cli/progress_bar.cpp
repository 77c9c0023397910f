#include "tools/cli/progress_bar.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <utility>

#include "engine/text/strings.h"
#include "tools/call/progress_text.h"
#include "tools/cli/streams.h"

namespace truehit::cli {
namespace {

constexpr std::string_view kEraseLine = "\r\x1b[K";

std::size_t terminal_width() {
  winsize size{};
  return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 4 ? size.ws_col : 80;
}

}  // namespace

ProgressBar::ProgressBar()
    : is_wanted_(is_terminal(STDERR_FILENO)), shares_terminal_(is_terminal(STDOUT_FILENO)) {}

void ProgressBar::show(const Progress& progress) {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (!is_wanted_ || is_mid_line_ || seconds < call::kQuietSeconds) return;
  // A line that wrapped could not be erased.
  write_standard_error(std::string(kEraseLine) +
                       shortened(call::progress_text(progress, seconds), terminal_width() - 1));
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
