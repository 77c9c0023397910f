// What a checkpoint, or another rank, must have in common with this run.
#pragma once

#include <span>

#include "engine/commands/run/checkpoint/fingerprint.h"
#include "engine/commands/run/run.h"

namespace truehit {

// It leaves out what changes no tally: threads, claims, notes, alpha and the files' places.
Fingerprint fingerprint_of(std::span<const Scenario> scenarios, const RunOptions& options,
                           const Settings& settings);

}  // namespace truehit
