#include "engine/commands/run/checkpoint/format.h"

#include <fmt/format.h>

#include "engine/text/error.h"

namespace truehit::checkpoint {
namespace {

constexpr std::string_view kMagic = "truehit checkpoint\n";
constexpr std::uint64_t kVersion = 1;

std::string framed(const ByteWriter& contents) {
  return ByteWriter().text(contents.bytes()).word(checksum(contents.bytes())).bytes();
}

// No frame is empty, so the zeros that a power cut can leave are not taken for one.
ByteReader open_frame(ByteReader& in) {
  const std::string_view contents = in.text();
  if (contents.empty() || in.word() != checksum(contents)) throw InputError("a checksum is wrong");
  return ByteReader(contents);
}

void check_header(ByteReader& in, const Fingerprint& fingerprint) {
  std::uint64_t version = 0;
  Fingerprint found;
  try {
    version = in.word();
    if (version == kVersion) {
      ByteReader frame = open_frame(in);
      found = Fingerprint::read(frame);
    }
  } catch (const InputError&) {
    throw InputError("its header is damaged");
  }
  if (version != kVersion) {
    throw InputError(
        fmt::format("it has format {}, and this release reads format {}", version, kVersion));
  }
  if (const std::string changed = fingerprint.differences(found); !changed.empty()) {
    throw InputError("it is the checkpoint of another run, which differs in " + changed);
  }
}

}  // namespace

std::string header_bytes(const Fingerprint& fingerprint) {
  ByteWriter contents;
  fingerprint.write(contents);
  return std::string(kMagic) + ByteWriter().word(kVersion).bytes() + framed(contents);
}

std::string record_bytes(StepId id, const Tally& tally) {
  return framed(ByteWriter().word(id.case_index).word(id.step).tally(tally));
}

Contents read_contents(std::string_view bytes, const Fingerprint& fingerprint) {
  const std::string header = header_bytes(fingerprint);
  if (bytes.size() < header.size() && header.starts_with(bytes)) return {};
  if (!bytes.starts_with(kMagic)) throw InputError("it is not a checkpoint");
  ByteReader in(bytes.substr(kMagic.size()));
  check_header(in, fingerprint);

  Contents contents{.sound_bytes = bytes.size() - in.left()};
  try {
    while (in.left() > 0) {
      ByteReader record = open_frame(in);
      const StepId id{record.word(), record.word()};
      const std::size_t end = bytes.size() - in.left();
      contents.records[id] = {contents.sound_bytes, end - contents.sound_bytes};
      contents.sound_bytes = end;
    }
  } catch (const InputError&) {
    return contents;  // past a fault, not even the lengths can be trusted
  }
  return contents;
}

Tally read_record(std::string_view bytes) {
  ByteReader in(bytes);
  ByteReader record = open_frame(in);
  record.word();
  record.word();
  return record.tally();
}

}  // namespace truehit::checkpoint
