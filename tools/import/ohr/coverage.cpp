#include "tools/import/ohr/coverage.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/text/error.h"
#include "tools/import/ohr/levels.h"

namespace truehit::ohr {
namespace {

class Coverage {
 public:
  explicit Coverage(const ImportRequest& request) : request_(request) {}

  std::vector<std::string> lines() && {
    add_sides();
    add_equipment();
    add_attacks();
    has(request_.levels.empty() ? "only starting levels" : levels_text(request_.levels));
    lacks("other levels", "level");
    if (!request_.levels.empty()) missing_.emplace_back("the level that a hero starts at");
    if (!request_.set.empty()) missing_.emplace_back("the game's values of inputs that were set");
    missing_.emplace_back("speed, costs, counterattacks, scripts and everything outside battle");
    missing_.emplace_back("whatever is skipped or not counted");
    return {fmt::format("Covers {}.", fmt::join(covered_, "; ")),
            fmt::format("An edit can go unseen in what is not covered: {}.",
                        fmt::join(missing_, "; "))};
  }

 private:
  void has(std::string what) { covered_.push_back(std::move(what)); }
  void lacks(const std::string& what, const char* remedy) {
    missing_.push_back((what + " (" + setting(remedy) + ")").spelled(request_.spelling));
  }

  void add_sides() {
    const char* heroes = request_.heroes.empty() ? "all named heroes" : "the chosen heroes";
    const char* enemies = request_.enemies.empty() ? "all enemies" : "the chosen enemies";
    const bool turned = request_.enemies_attack;
    has(fmt::format("the {} of {} against {}", request_.fights ? "fights" : "hit chances",
                    turned ? enemies : heroes, turned ? heroes : enemies));
    lacks(request_.heroes.empty() ? "heroes without a name" : "other heroes", "hero");
    if (!request_.enemies.empty()) lacks("other enemies", "enemy");
    if (!request_.fights) lacks("damage, HP and chains", "fights");
    if (turned) {
      missing_.emplace_back("the heroes' attacks");
    } else {
      lacks("the enemies' attacks", "enemies-attack");
    }
  }

  void add_equipment() {
    const bool is_equipped = !request_.equipment.empty();
    if (request_.all_weapons || request_.all_attacks) {
      add_every_weapon();
    } else {
      has(is_equipped ? "only the equipment named below" : "only default weapons");
      lacks("other weapons", request_.enemies_attack ? "equip" : "all-weapons");
    }
    lacks(is_equipped ? "other armour" : "armour", "equip");
    if (request_.enemies_attack && request_.fights) {
      missing_.emplace_back("the element resistances of any equipment");
    }
  }

  // Each spell with each weapon would multiply the cases, so a hero casts with one weapon.
  void add_every_weapon() {
    const bool is_own_attack = request_.attacks.empty();
    has(fmt::format("every weapon that a hero may equip{}",
                    is_own_attack ? ", with its own attack" : ""));
    if (is_own_attack && (request_.spells || request_.all_attacks)) {
      lacks("a weapon's bonuses to spells and other attacks, which are tried with one weapon",
            "equip");
    } else {
      missing_.emplace_back("which weapon a hero starts with");
    }
  }

  void add_attacks() {
    if (!request_.attacks.empty()) {
      has("only the chosen attacks");
      missing_.emplace_back("other attacks");
    } else if (request_.enemies_attack) {
      has("the attacks in the enemies' lists");
    } else if (request_.all_attacks) {
      has("every attack that a hero can come by");
      missing_.emplace_back("when a spell is learnt");
    } else if (request_.spells) {
      has("the attacks of weapons and of the battle menu, and the spells learnt by level");
      lacks("other spells, and the attacks of items", "all-attacks");
    } else {
      has("only the attacks of weapons");
      lacks("spells and other attacks", "all-attacks");
    }
  }

  const ImportRequest& request_;
  std::vector<std::string> covered_;
  std::vector<std::string> missing_;
};

}  // namespace

std::vector<std::string> coverage_of(const ImportRequest& request) {
  return Coverage(request).lines();
}

}  // namespace truehit::ohr
