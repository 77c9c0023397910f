// Notices a battle or a strike that was read before, under any name, packed or not.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>

#include "tools/import/kancolle/log/battle.h"

namespace truehit::kancolle {

enum class Repeat : std::uint8_t {
  kNone,
  kSame,       // the same strikes at the same time
  kLookAlike,  // too many equal strikes for chance, but at another time, as from a second logger
};

// Holds only 64-bit hashes, which std::hash is not everywhere. Among a million battles, two share
// one by chance once in ten million imports.
class Repeats {
 public:
  Repeat add(const LoggedBattle& battle);

 private:
  std::unordered_set<std::uint64_t> hashes_;
};

// An export can be filtered, sorted or cut off, so two may share only a part of a battle. This
// holds about 50 bytes for each strike, and is not for poi, whose battles are always whole.
class ExportedStrikes {
 public:
  void begin_export() { ++export_; }

  // Whether an earlier export gave this strike. Equal strikes within one export are paired off
  // with the earlier ones, and any beyond them are new.
  bool repeats(const LoggedBattle& battle, const Strike& strike);

 private:
  struct Copies {
    std::uint32_t most = 0;  // in any one export
    std::uint32_t latest_export = 0;
    std::uint32_t in_latest = 0;
  };

  std::unordered_map<std::uint64_t, Copies> copies_;  // by hash
  std::uint32_t export_ = 0;
};

}  // namespace truehit::kancolle
