// What a checkpoint, or another rank, must have in common with this run.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "engine/commands/run/batch.h"
#include "engine/commands/run/checkpoint/fingerprint.h"
#include "engine/evaluate/describe.h"

namespace truehit {

// Leaves out what changes no tally: threads, claims, notes, alpha and the files' places. Every part
// but the release must come out the same in all later releases, or checkpoints would be refused.
Fingerprint fingerprint_of(const Batch& batch, const RunOptions& options, const Settings& settings);

// A checksum of `release` and of some trials of every kind of draw, as this build rolls them. It
// equals the one that `release` stored if the streams, chunks and tallies are still the same.
std::uint64_t stream_checksum(std::string_view release);

// A case's inputs, sorted by name and without the fields that have their default. They read the
// same after a built-in rule has gained inputs, fields or choices.
std::vector<NamedInput> stated_inputs(const Rule& rule, const Inputs& inputs);

ByteWriter all_text_of(const Rule& rule);

}  // namespace truehit
