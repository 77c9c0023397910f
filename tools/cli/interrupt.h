// Ctrl-C as a request to stop.
#pragma once

#include <atomic>

namespace truehit::cli {

// From now on SIGINT and SIGTERM set this flag. The program then has a second to stop by itself
// before it is ended, so that Ctrl-C also works while it waits for input or never reads the flag.
const std::atomic<bool>& catch_interrupts();

// For a command with work to save. Once that second is over, only another Ctrl-C ends it.
void allow_slow_stop();

}  // namespace truehit::cli
