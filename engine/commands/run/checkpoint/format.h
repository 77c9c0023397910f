// The bytes of a checkpoint: a header, then records that are only ever appended.
//
//   header = "truehit checkpoint\n", format, frame(fingerprint, release, streams, rules, history)
//   record = frame(case, step, tally, missed trials)
//   frame  = length, contents, checksum of the contents
//
// A record holds the first trials of one step, and supersedes earlier records of that step.
// In format 1, which release 0.1.0 wrote, frames end after the fingerprint and after the tally.
// In formats 1 and 2, a tally's histograms have bins and no cells.
// Every later release must read them all, so a change to a layout, or to the bytes of
// ByteWriter::tally(), is a new format.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/checkpoint/fingerprint.h"
#include "engine/methods/tally/tally.h"

namespace truehit::checkpoint {

inline constexpr std::uint64_t kFormat = 3;

// A case rolls its trials in one step, or in several if it seeks a precision.
struct StepId {
  std::uint64_t case_index = 0;  // in the whole run
  std::uint64_t step = 0;

  auto operator<=>(const StepId&) const = default;
};

// The step that holds all of a case's trials that were carried over from other releases.
inline constexpr std::uint64_t kCarriedStep = UINT64_MAX;

struct Record {
  Tally tally;
  // Of carried trials only: for each output, how many were rolled by a rule that lacked it.
  std::vector<std::uint64_t> missed;
};

// The names behind a tally's numbers.
struct OutputNames {
  std::string name;
  std::string kind;
  std::map<std::string, std::uint64_t> choices;  // with the value that stands for each in a tally
};

struct RuleNames {
  std::string name;
  std::uint64_t text_checksum = 0;  // of all of its files, built in or not
  std::vector<OutputNames> outputs;
};

struct Header {
  Fingerprint fingerprint;
  std::string release;
  std::uint64_t streams = 0;         // stream_checksum(release), as that release found it
  std::vector<RuleNames> rules;      // of each scenario; none in format 1
  std::vector<std::string> history;  // a warning for each time that trials were carried over
  std::uint64_t format = kFormat;
};

struct ByteRange {
  std::size_t offset = 0;
  std::size_t size = 0;
};

struct Contents {
  Header header;
  std::map<StepId, ByteRange> records;  // the last of each step
  std::size_t sound_bytes = 0;          // up to the first fault
};

std::string header_bytes(const Header& header);
std::string record_bytes(StepId id, const Tally& tally, std::span<const std::uint64_t> missed = {});

// The readers are safe on any bytes, and throw an InputError that gives only the reason.
Contents read_contents(std::string_view bytes);
Record read_record(std::string_view bytes, std::uint64_t format = kFormat);

}  // namespace truehit::checkpoint
