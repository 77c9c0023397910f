// A case's result as bytes, for a message between two ranks of the same release.
#pragma once

#include "engine/commands/run/results.h"
#include "engine/methods/tally/bytes.h"

namespace truehit::cluster {

void write_result(ByteWriter& out, CaseResult result);

// Every number comes back to the bit, and every message with the same spelling.
CaseResult read_result(ByteReader& in);

}  // namespace truehit::cluster
