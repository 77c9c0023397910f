// The bytes of a checkpoint: a header, then records that are only ever appended.
//
//   header = "truehit checkpoint\n", version, frame(fingerprint)
//   record = frame(case, step, tally)
//   frame  = length, contents, checksum of the contents
//
// A record holds the first trials of one step, and supersedes earlier records of that step.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "engine/commands/run/checkpoint/fingerprint.h"
#include "engine/methods/tally/tally.h"

namespace truehit {

// A case rolls its trials in one step, or in several if it seeks a precision.
struct StepId {
  std::uint64_t case_index = 0;  // in the whole run
  std::uint64_t step = 0;

  auto operator<=>(const StepId&) const = default;
};

namespace checkpoint {

struct Extent {
  std::size_t offset = 0;
  std::size_t size = 0;
};

struct Contents {
  std::map<StepId, Extent> records;  // the last of each step
  std::size_t sound_bytes = 0;       // up to the first fault; 0 if the header was never finished
};

std::string header_bytes(const Fingerprint& fingerprint);
std::string record_bytes(StepId id, const Tally& tally);

// Takes any bytes. Throws an InputError unless they begin a checkpoint with this fingerprint.
Contents read_contents(std::string_view bytes, const Fingerprint& fingerprint);

// Throws an InputError unless the bytes begin with a sound record.
Tally read_record(std::string_view bytes);

}  // namespace checkpoint
}  // namespace truehit
