// All that a run's tallies depend on. Ranks must agree in every part, and a checkpoint in every
// part but the release.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/batch.h"
#include "engine/evaluate/describe.h"
#include "engine/methods/tally/bytes.h"

namespace truehit {

// A checksum of each part, so that a refusal can say what changed.
struct Fingerprint {
  // The numbers are places in a checkpoint's header.
  enum Part : std::uint8_t {
    kRelease = 0,
    kSampler = 1,
    kRules = 2,
    kCases = 3,
    kSeed = 4,
    kTrials = 5,
    kPrecision = 6,
  };
  static constexpr std::size_t kParts = 7;

  std::array<std::uint64_t, kParts> sums{};

  void add(Part part, const ByteWriter& more);

  // Such as "the seed, the trials". Empty if the two are equal.
  std::string differences(const Fingerprint& other) const;

  void write(ByteWriter& out) const;
  static Fingerprint read(ByteReader& in);
};

// Leaves out what changes no tally: threads, claims, notes, alpha and the files' places. Every part
// but the release must come out the same in all later releases, or checkpoints would be refused.
Fingerprint fingerprint_of(const Batch& batch, const RunOptions& options, const Settings& settings);

// A checksum of `release` and of some trials of every kind of draw, as this build rolls them. It
// equals the one that `release` stored if the streams, chunks and tallies are still the same.
std::uint64_t stream_checksum(std::string_view release);

// A case's inputs, sorted by name and without the fields that have their default. They read the
// same after a built-in rule has gained inputs, fields or choices.
std::vector<NamedInput> stated_inputs(const Rule& rule, const Inputs& inputs);

// The texts of all of a rule's files, built in or not.
ByteWriter all_text_of(const Rule& rule);

}  // namespace truehit
