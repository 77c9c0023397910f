#include "tools/import/kancolle/log/repeats.h"

#include <fmt/format.h>

#include <string>

#include "engine/methods/tally/bytes.h"

namespace truehit::kancolle {
namespace {

// Short nights do recur when a node is farmed. Five real hits agree in target and damage about once
// in 10^10 pairs of battles.
constexpr int kHitsBeyondChance = 5;
constexpr int kLeastRealDamage = 20;

// What any logger would say of the strike.
std::string outcome_key(const Strike& strike) {
  return fmt::format("{} {} {} {} {} {} {};", strike.attacker.id, strike.attacker.level,
                     strike.target.id, strike.target.hp, strike.kind, strike.flag, strike.damage);
}

// A sorted export comes in pieces of battles, and two misses must not pass for one.
std::string turn_key(const Strike& strike) {
  return fmt::format(";{} {}", strike.attacker.position, strike.number_in_attack);
}

}  // namespace

Repeat Repeats::add(const LoggedBattle& battle) {
  std::string strikes;
  std::string when = '@' + battle.time;
  int real_hits = 0;
  for (const Strike& strike : battle.strikes) {
    strikes += outcome_key(strike);
    when += turn_key(strike);
    if (strike.damage >= kLeastRealDamage) ++real_hits;
  }
  const auto is_new = [this](const std::string& key) {
    return hashes_.insert(checksum(key)).second;
  };
  if (!is_new(strikes + when)) return Repeat::kSame;
  return real_hits >= kHitsBeyondChance && !is_new(strikes) ? Repeat::kLookAlike : Repeat::kNone;
}

bool ExportedStrikes::repeats(const LoggedBattle& battle, const Strike& strike) {
  const std::string key = outcome_key(strike) + battle.time + turn_key(strike);
  Copies& copies = copies_[checksum(key)];
  if (copies.latest_export != export_) copies = {.most = copies.most, .latest_export = export_};
  if (++copies.in_latest <= copies.most) return true;
  copies.most = copies.in_latest;
  return false;
}

}  // namespace truehit::kancolle
