// The only part of truehit that knows MPI.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "engine/commands/run/cluster/network.h"

namespace truehit {

// Not every launcher ends a job when one of its ranks dies, and none notices a machine that hangs.
// So rank 0 and each other rank exchange heartbeats, on threads that no work holds up.
struct RankWatch {
  std::chrono::duration<double> timeout{};
  // Called once `silent` has sent no heartbeat for that long. It must end the process, since MPI
  // cannot be closed in good order without every rank.
  std::function<void(unsigned own, unsigned silent)> give_up;
};

// Starts MPI, which ends with the network. Call it once. Null in a build without MPI.
std::unique_ptr<Network> start_mpi(const RankWatch& watch);

}  // namespace truehit
