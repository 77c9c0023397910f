#include "engine/commands/run/checkpoint/fingerprint.h"

namespace truehit {

void Fingerprint::add(Part part, const ByteWriter& more) {
  sums[part] = checksum(ByteWriter().word(sums[part]).text(more.bytes()).bytes());
}

std::string Fingerprint::differences(const Fingerprint& other) const {
  constexpr std::array<const char*, kParts> kNames{
      "the release of truehit",
      "the engine",
      "a rule's text",
      "the cases or their inputs",
      "the seed",
      "the trials",
      "the precision or the options that shape intervals"};
  std::string names;
  for (std::size_t part = 0; part < kParts; ++part) {
    if (sums[part] != other.sums[part])
      names.append(names.empty() ? "" : ", ").append(kNames[part]);
  }
  return names;
}

void Fingerprint::write(ByteWriter& out) const {
  for (const std::uint64_t sum : sums) out.word(sum);
}

Fingerprint Fingerprint::read(ByteReader& in) {
  Fingerprint fingerprint;
  for (std::uint64_t& sum : fingerprint.sums) sum = in.word();
  return fingerprint;
}

}  // namespace truehit
