// The only part of truehit that knows MPI.
#pragma once

#include <memory>

#include "engine/commands/run/cluster/network.h"

namespace truehit {

// Starts MPI, which ends with the network. Call it once. Null in a build without MPI.
std::unique_ptr<Network> start_mpi();

}  // namespace truehit
