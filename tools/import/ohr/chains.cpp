#include "tools/import/ohr/chains.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <utility>

namespace truehit::ohr {
namespace {

// Chains can branch three ways at each attack, so their number needs a limit.
constexpr std::size_t kLongestChain = 20;

// Whom an attack is aimed at, in a fight of one against one.
enum class Mark : std::uint8_t { kNobody, kTarget, kOwnSide, kUnknown };

// Target classes, by the editor's numbers.
constexpr std::array kFoeClasses{0, 16};
constexpr std::array kOwnSideClasses{1, 2, 4};
constexpr int kPreviousTarget = 8;
constexpr int kStoredTarget = 9;

// What a use has come to, as an attack starts.
struct Progress {
  int number = 0;  // of the attack, in `chained_attacks`
  Mark mark = Mark::kTarget;
  Mark previous = Mark::kUnknown;  // that of the last attack that was made
  Mark stored = Mark::kNobody;     // by this use
  bool is_nonblocking = false;
  bool is_opening = true;           // every use comes to the attack, with no blow before it
  std::vector<const Attack*> path;  // ends with the attack
};

Mark mark_of(const Attack& attack, const Progress& before) {
  const Attack& source = *before.path.back();
  if (attack.target_class == source.target_class &&
      attack.target_setting == source.target_setting && !attack.picks_own_target) {
    return before.mark;
  }
  if (std::ranges::count(kFoeClasses, attack.target_class) > 0) return Mark::kTarget;
  if (std::ranges::count(kOwnSideClasses, attack.target_class) > 0) return Mark::kOwnSide;
  if (attack.target_class == kPreviousTarget) return before.previous;
  if (attack.target_class == kStoredTarget && before.stored != Mark::kNobody) return before.stored;
  return Mark::kUnknown;
}

bool share_power(const Attack& a, const Attack& b) {
  return a.base_attack == b.base_attack;
}

bool share_defence(const Attack& a, const Attack& b) {
  const auto is_magic = [](const Attack& attack) { return attack.base_attack == 1; };
  return a.base_defence == b.base_defence && (a.base_defence > 0 || is_magic(a) == is_magic(b));
}

// Whether `start` leads to any attack that may harm the target, other than those in `seen`. A
// search that grows long takes it that there is one.
bool may_harm(const Pairing& pairing, const Chain& start, std::vector<const Attack*> seen) {
  const Game& game = pairing.game;
  std::vector<const Chain*> open{&start};
  while (!open.empty()) {
    const Chain& chain = *open.back();
    open.pop_back();
    if (!chain.can_happen() || chain.attack >= std::ssize(game.attacks)) continue;
    const Attack& attack = game.attacks[chain.attack];
    if (std::ranges::count(seen, &attack) > 0) continue;
    if (!is_harmless(attack, pairing.target) || attack.ends_battle || attack.transforms_enemy ||
        seen.size() > 2 * kLongestChain) {
      return true;
    }
    seen.push_back(&attack);
    open.insert(open.end(), {&attack.instead_chain, &attack.chain, &attack.else_chain});
  }
  return false;
}

class ChainFollower {
 public:
  ChainFollower(const Pairing& first, ImportedCase& entry) : first_(first), entry_(entry) {}

  Chains add_all() && {
    follow({.is_nonblocking = first_.attack.is_nonblocking, .path = {&first_.attack}}, true);
    // The last attack has nothing after it, so if it neither harms nor replaces, it is idle.
    while (!links_.empty() && find_member(links_.back(), "no_damage") != nullptr &&
           find_member(links_.back(), "instead") == nullptr) {
      links_.pop_back();
    }
    if (std::ranges::any_of(links_, [](const Members& link) {
          return find_member(link, "no_damage") == nullptr;
        })) {
      note(
          "`extra_damage`, `element_factor`, `hits` and the attack's other settings are the first "
          "attack's alone. Each chained attack has its own in `chained_attacks`, and shares only "
          "the stats and `damage_cap`, unless it lists them.");
    }
    if (!links_.empty()) entry_.inputs.push_back({kChainInput, links_});
    found_.attacks = links_.size();
    return std::move(found_);
  }

 private:
  void note(const std::string& line) {
    if (std::ranges::count(entry_.notes, line) == 0) entry_.notes.push_back(line);
  }

  void note_harm(std::string reason) {
    if (found_.uncounted_harm.empty()) found_.uncounted_harm = std::move(reason);
  }

  // An else-chain is left out with the chain that it stands in for.
  void leave_out(const Chain& chain, const Progress& before, const char* reason) {
    note(reason);
    const Attack& source = *before.path.back();
    if (may_harm(first_, chain, before.path) ||
        (&chain == &source.chain && may_harm(first_, source.else_chain, before.path))) {
      note_harm(reason);
    }
  }

  // For an attack that has damage, which the rule does not roll.
  void leave_out_damage(const Attack& attack, Mark mark) {
    note("A chained attack is no plain damage to the target, or can fail, so it is not counted.");
    if (is_harmless(attack, first_.target)) return;
    if (mark == Mark::kTarget) {
      const auto reason = reason_to_skip(pairing_of(attack));
      note_harm("There, " + std::string(reason.value_or("the attack has a fail condition.")));
    } else if (attack.target_stat != kHp) {
      // More Atk could make a harmless blow tell.
      note_harm("There, the attack changes a stat of its own side.");
    }
  }

  Pairing pairing_of(const Attack& attack) const {
    return {first_.game, first_.attacker, attack, first_.target, Access::kDirect, true};
  }

  // `is_counted` says whether the rule rolls the attack that `progress` has come to.
  void follow(Progress progress, bool is_counted) {
    const Attack& attack = *progress.path.back();
    const bool is_always_replaced =
        add_link(attack.instead_chain, progress, "instead") && attack.instead_chain.rate >= 100;
    if (is_always_replaced) return;
    found_.has_blow |= is_counted && !deals_no_damage(attack);
    if (!attack.chain.can_happen() && !attack.else_chain.can_happen()) return;

    progress.previous = progress.mark;
    if (attack.stores_target && progress.stored != progress.mark) {
      progress.stored = progress.stored == Mark::kNobody ? progress.mark : Mark::kUnknown;
    }
    if (attack.forgets_stored_targets) progress.stored = Mark::kNobody;

    // Without a swing, the engine goes by the success of some earlier attack.
    const int extra = extra_hits_of(pairing_of(attack)).value_or(0);
    const bool always_swings = attack.hits + std::min(extra + 1, 0) >= 1;
    const bool can_fail = attack.can_fail && !deals_no_damage(attack);
    const bool can_miss = !deals_no_damage(attack) && aim_math_name(attack) != "never_misses";
    if (attack.chains_only_on_hit && (!always_swings || can_fail || (can_miss && !is_counted))) {
      leave_out(attack.chain, progress,
                "A chain waits on a success that is not modelled, so it is not counted.");
      return;
    }
    const char* flag = attack.chains_only_on_hit && can_miss ? "needs_hit" : nullptr;
    const bool leaves_room = !attack.chain.can_happen() ||
                             (add_link(attack.chain, progress, flag) && attack.chain.rate < 100);
    if (leaves_room) add_link(attack.else_chain, progress, flag);
  }

  // Returns whether the chain is followed. `flag` is a field to turn on, or null.
  bool add_link(const Chain& chain, const Progress& before, const char* flag) {
    if (!chain.can_happen()) return false;
    if (const char* reason = reason_to_stop(chain, before)) {
      leave_out(chain, before, reason);
      return false;
    }
    const Attack& attack = first_.game.attacks[chain.attack];
    Progress progress = before;
    progress.mark = mark_of(attack, before);
    progress.is_nonblocking |= chain.is_nonblocking || attack.is_nonblocking;
    progress.is_opening &=
        chain.rate >= 100 && !found_.has_blow && before.number == std::ssize(links_);
    progress.path.push_back(&attack);
    ++followed_;

    Members link;
    if (before.number > 0) link.push_back({"from", before.number});
    if (flag != nullptr) link.push_back({flag, true});
    if (chain.rate < 100) link.push_back({"rate", chain.rate});
    const bool is_counted = progress.mark == Mark::kTarget && !deals_no_damage(attack) &&
                            !attack.can_fail && !reason_to_skip(pairing_of(attack));
    const bool is_first_blow = is_counted && progress.is_opening;
    if (is_first_blow) {
      start_with(attack);
    } else if (is_counted) {
      add_settings(attack, link);
    } else {
      link.push_back({"no_damage", true});
      if (!deals_no_damage(attack)) leave_out_damage(attack, progress.mark);
    }
    if (progress.is_nonblocking && attack.has_delay && !chain.skips_delay) {
      note("A chained attack waits while the attacker goes on, but is counted at once.");
    }
    if (!is_first_blow) links_.push_back(std::move(link));
    progress.number = static_cast<int>(links_.size());
    follow(std::move(progress), is_counted);
    return true;
  }

  const char* reason_to_stop(const Chain& chain, const Progress& before) const {
    if (chain.is_conditional) return "A chain has a condition, so it is not counted.";
    if (chain.attack >= std::ssize(first_.game.attacks)) {
      return "A chain leads to an attack that does not exist, so it is not counted.";
    }
    const Attack& attack = first_.game.attacks[chain.attack];
    if (std::ranges::count(before.path, &attack) > 0) {
      return "A chain leads back to an earlier attack, and its repeats are not counted.";
    }
    if (followed_ == kLongestChain) return "Chained attacks after the 20th are not counted.";
    if (attack.ends_battle || attack.transforms_enemy) {
      return "A chain ends the battle or transforms an enemy, so it is not counted.";
    }
    if (mark_of(attack, before) == Mark::kUnknown) {
      return "A chained attack's target is not certain, so it is not counted.";
    }
    return nullptr;
  }

  // What comes before `attack` does nothing, so the case's inputs can be those of the blow, where
  // --set and solve reach them.
  void start_with(const Attack& attack) {
    ImportedCase own = case_of(pairing_of(attack));
    for (const std::string& caveat : own.notes) note(caveat);
    entry_.inputs = std::move(own.inputs);
    links_.clear();
    opener_ = power_reader_ = defence_reader_ = &attack;
  }

  // A field that is left out takes the first attack's value, and so moves with that input. It is
  // left out where both attacks read the same stat.
  void add_settings(const Attack& attack, Members& link) {
    const Pairing pairing = pairing_of(attack);
    ImportedCase own = case_of(pairing);
    for (const std::string& caveat : own.notes) note(caveat);
    for (const char* stat : {"aim", "dodge", "magic", "will", "hp"}) {
      const Member::Value* value = find_member(own.inputs, stat);
      if (value != nullptr && find_member(entry_.inputs, stat) == nullptr) {
        entry_.inputs.push_back({stat, *value});
      }
      erase_member(own.inputs, stat);
    }
    const Attack& first = *opener_;
    const bool first_harms = !deals_no_damage(first);
    share_stat("power", attack, power_reader_, share_power, own.inputs);
    share_stat("defence", attack, defence_reader_, share_defence, own.inputs);
    erase_member(own.inputs, "extra_hits");
    const std::optional<int> extra_hits = extra_hits_of(pairing);
    if (extra_hits.has_value() != (first_harms && extra_hits_of(pairing_of(first)).has_value())) {
      own.inputs.push_back({"extra_hits", extra_hits.value_or(0)});
    }
    erase_member(own.inputs, "damage_cap");
    if (attack.ignores_damage_cap != (first_harms && first.ignores_damage_cap)) {
      own.inputs.push_back({"damage_cap", attack.ignores_damage_cap ? 0 : first_.game.damage_cap});
    }
    link.insert(link.end(), own.inputs.begin(), own.inputs.end());
  }

  // The case's input is the stat of `reader`, the first attack to read one. So it is there to be
  // set even for an animation that can lead to several blows.
  void share_stat(const char* stat, const Attack& attack, const Attack*& reader,
                  bool (*is_shared)(const Attack&, const Attack&), Members& own) {
    const Member::Value* value = find_member(own, stat);
    if (value == nullptr) return;
    if (find_member(entry_.inputs, stat) == nullptr) {
      entry_.inputs.push_back({stat, *value});
      reader = &attack;
    }
    if (is_shared(attack, *reader)) return erase_member(own, stat);
    note(std::string("A chained attack reads another stat, so setting `") + stat +
         "` does not change it.");
  }

  const Pairing& first_;
  const Attack* opener_ = &first_.attack;  // whose settings are the case's inputs
  const Attack* power_reader_ = &first_.attack;
  const Attack* defence_reader_ = &first_.attack;
  ImportedCase& entry_;
  std::vector<Members> links_;
  std::size_t followed_ = 0;
  Chains found_;
};

}  // namespace

Chains add_chains(const Pairing& pairing, ImportedCase& entry) {
  return ChainFollower(pairing, entry).add_all();
}

int chained_hits(const ImportedCase& entry, int level) {
  const Member::Value* links = find_member(entry.inputs, kChainInput);
  const auto swept = std::ranges::find(entry.together, kChainInput, &SweptInput::name);
  if (swept != entry.together.end()) {
    const std::vector<Member::Value>& levels = entry.together.front().values;
    links = &swept->values[std::ranges::find(levels, Member::Value(level)) - levels.begin()];
  }
  if (links == nullptr) return 0;
  int total = 0;
  for (const Members& link : std::get<std::vector<Members>>(*links)) {
    const Member::Value* hits = find_member(link, "hits");
    total += hits != nullptr ? std::min(std::get<int>(*hits), 20) : 1;
  }
  return total;
}

}  // namespace truehit::ohr
