// Opens a run's checkpoint, and converts one that another release wrote.
//
// If the streams and the rules' texts are unchanged, the run goes on as if it had never been broken
// off. Otherwise each case's trials are carried over: they are merged into one record, with outputs
// and choices matched by name, and the rest are rolled from a key that the case has not used. A run
// that seeks a precision always carries them over, since another release may size its steps
// otherwise.
#pragma once

#include <memory>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/checkpoint/checkpoint.h"

namespace truehit::checkpoint {

// Throws an InputError for the checkpoint of another run, which it leaves as it was.
std::unique_ptr<Checkpoint> open_for_run(const Batch& batch, const Fingerprint& fingerprint,
                                         const RunOptions& options, const Loader& loader);

}  // namespace truehit::checkpoint
