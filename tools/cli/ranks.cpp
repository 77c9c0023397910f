#include "tools/cli/ranks.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "tools/cli/console.h"
#include "tools/cli/interrupt.h"
#include "tools/mpi/mpi_network.h"

namespace truehit::cli {
namespace {

// The variables by which Open MPI, MPICH, and Slurm tell a process of its place.
struct Launcher {
  const char* size;
  const char* rank;
};
constexpr std::array kLaunchers{Launcher{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"},
                                Launcher{"PMI_SIZE", "PMI_RANK"},
                                Launcher{"SLURM_STEP_NUM_TASKS", "SLURM_PROCID"}};

std::uint64_t count_in_environment(const char* name) {
  const char* text = std::getenv(name);
  return text != nullptr ? parse_count(text).value_or(0) : 0;
}

// The process ends as if it were killed, which neither a checkpoint nor an --out file minds.
RankWatch rank_watch() {
  constexpr const char* kTimeout = "TRUEHIT_RANK_TIMEOUT";
  const char* text = std::getenv(kTimeout);
  const double seconds = text != nullptr ? parse_number(text).value_or(0) : 60;
  if (seconds < 1 || seconds > 1e6) {
    throw InputError(fmt::format("{} must be a number of seconds from 1 to 1e6.", kTimeout),
                     "Unset it, for 60.");
  }
  const auto give_up = [=](unsigned own, unsigned silent) {
    // Rank 1 reports the death of rank 0. The others wait, or the launcher would kill it first.
    if (own > 1) {
      std::this_thread::sleep_for(std::chrono::duration<double>(seconds / 4));
    } else {
      print_error(fmt::format(
          "rank {} has not answered for {} seconds, so the run ends. With --checkpoint, the same "
          "command goes on from what was saved. If the rank is only slow, raise {}.",
          silent, seconds, kTimeout));
    }
    ::_exit(kBadInput);
  };
  return {std::chrono::duration<double>(seconds), give_up};
}

}  // namespace

void Ranks::join() {
  const Launcher* launcher = nullptr;
  for (const Launcher& known : kLaunchers) {
    if (launcher == nullptr && std::getenv(known.size) != nullptr) launcher = &known;
  }
  const std::uint64_t started = launcher != nullptr ? count_in_environment(launcher->size) : 0;
  if (started == 1 || (started == 0 && std::getenv("PMIX_RANK") == nullptr)) return;

  network_ = start_mpi(rank_watch());
  if (network_ && network_->size() > 1) {
    is_first_ = network_->rank() == 0;
    if (is_first_) {
      leader_ = std::make_unique<Leader>(*network_);
      return;
    }
    worker_ = std::make_unique<Worker>(*network_);
    catch_interrupts();
    allow_slow_stop();  // the leader decides when a worker stops
    const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
    ::dup2(nowhere, STDOUT_FILENO);
    return;
  }
  const bool has_mpi = network_ != nullptr;
  network_.reset();
  if (started == 0) return;
  is_first_ = count_in_environment(launcher->rank) == 0;
  if (!is_first_) return;
  throw InputError(fmt::format("truehit was started as {} ranks, but {}.", started,
                               has_mpi ? "each is alone" : "was built without MPI"),
                   fmt::format("{}. To run separate copies on purpose, unset {}.",
                               has_mpi ? "Use the launcher of the MPI that it was built with"
                                       : "Configure it with -DTRUEHIT_MPI=ON, or start one process",
                               launcher->size));
}

}  // namespace truehit::cli
