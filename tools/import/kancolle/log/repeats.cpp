#include "tools/import/kancolle/log/repeats.h"

#include <fmt/format.h>

#include <iterator>
#include <string>

namespace truehit::kancolle {
namespace {

// Short nights do recur when a node is farmed. Five real hits agree in target and damage about once
// in 10^10 pairs of battles.
constexpr int kHitsBeyondChance = 5;
constexpr int kLeastRealDamage = 20;

}  // namespace

Repeat Repeats::add(const LoggedBattle& battle) {
  std::string strikes;
  std::string when = '@' + battle.time;
  int real_hits = 0;
  for (const Strike& strike : battle.strikes) {
    fmt::format_to(std::back_inserter(strikes), "{} {} {} {} {} {} {};", strike.attacker.id,
                   strike.attacker.level, strike.target.id, strike.target.hp, strike.kind,
                   strike.flag, strike.damage);
    // A sorted export comes in pieces of battles, and two misses must not pass for one.
    fmt::format_to(std::back_inserter(when), ";{} {}", strike.attacker.position,
                   strike.number_in_attack);
    if (strike.damage >= kLeastRealDamage) ++real_hits;
  }
  const auto is_new = [this](const std::string& key) {
    return hashes_.insert(std::hash<std::string>()(key)).second;
  };
  if (!is_new(strikes + when)) return Repeat::kSame;
  return real_hits >= kHitsBeyondChance && !is_new(strikes) ? Repeat::kLookAlike : Repeat::kNone;
}

}  // namespace truehit::kancolle
