#include "tools/cli/interrupt.h"

#include <unistd.h>

#include <csignal>

#include "tools/cli/console.h"

namespace truehit::cli {
namespace {

// A signal handler can reach nothing but static storage.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
constinit std::atomic<bool> stop_requested{false};
constinit std::atomic<bool> stop_overdue{false};
constinit std::atomic<bool> slow_stop_allowed{false};
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

// `timeout` and `mpirun` deliver one interruption twice, so a repeat counts only after the alarm.
void on_signal(int number) {
  if (number == SIGALRM) {
    if (!slow_stop_allowed) ::_exit(kInterrupted);
    stop_overdue = true;
  } else if (stop_overdue) {
    ::_exit(kInterrupted);
  } else if (!stop_requested.exchange(true)) {
    ::alarm(1);
  }
}

}  // namespace

const std::atomic<bool>& catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM, SIGALRM}) ::sigaction(number, &action, nullptr);
  return stop_requested;
}

void allow_slow_stop() {
  slow_stop_allowed = true;
}

}  // namespace truehit::cli
