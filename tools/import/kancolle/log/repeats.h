// Notices a battle that was read before, under any name, packed or not.
#pragma once

#include <cstdint>
#include <unordered_set>

#include "tools/import/kancolle/log/battle.h"

namespace truehit::kancolle {

enum class Repeat : std::uint8_t {
  kNone,
  kSame,       // the same strikes at the same time
  kLookAlike,  // too many equal strikes for chance, but at another time, as from a second logger
};

// Holds only hashes. Among a million battles, two share one by chance once in ten million imports.
class Repeats {
 public:
  Repeat add(const LoggedBattle& battle);

 private:
  std::unordered_set<std::size_t> hashes_;
};

}  // namespace truehit::kancolle
