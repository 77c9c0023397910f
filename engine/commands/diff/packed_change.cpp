// What changed in a case, as bytes for a spool.
#include "engine/commands/diff/diff.h"
#include "engine/text/packing.h"

namespace truehit {

auto packed_fields(MaybeConst<Move> auto& move) {
  return std::tie(move.output, move.kind, move.before, move.after, move.is_chance, move.choice,
                  move.at, move.approximate, move.size);
}

auto packed_fields(MaybeConst<StatusChange> auto& status) {
  return std::tie(status.kind, status.output, status.detail);
}

auto packed_fields(MaybeConst<InputChange> auto& input) {
  return std::tie(input.name, input.before, input.after);
}

auto packed_fields(MaybeConst<CaseChange> auto& change) {
  return std::tie(change.id, change.before, change.after, change.status_changes, change.moves,
                  change.inputs);
}

std::string packed(const CaseChange& change) {
  Packer packer;
  packer.put(change);
  return std::move(packer.bytes);
}

void unpack(std::string_view bytes, CaseChange& change) {
  Unpacker{bytes}.take(change);
}

}  // namespace truehit
