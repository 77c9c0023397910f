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
    if (!request_.set.empty()) missing_.emplace_back("the game's values of inputs that were set");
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
    if (!request_.heroes.empty()) missing_.emplace_back("other heroes");
    if (!request_.enemies.empty()) missing_.emplace_back("other enemies");
    if (!request_.fights) lacks("damage and HP", "fights");
    if (turned) {
      missing_.emplace_back("the heroes' attacks");
    } else {
      lacks("the enemies' attacks", "enemies-attack");
    }
  }

  void add_equipment() {
    const bool is_equipped = !request_.equipment.empty();
    if (request_.all_weapons || request_.all_attacks) {
      has("every weapon that a hero may equip");
    } else {
      has(is_equipped ? "only the equipment named below" : "only default weapons");
      lacks("other weapons", request_.enemies_attack ? "equip" : "all-weapons");
    }
    lacks(is_equipped ? "other armour" : "armour", "equip");
  }

  void add_attacks() {
    if (!request_.attacks.empty()) {
      has("only the chosen attacks");
      missing_.emplace_back("other attacks");
    } else if (request_.enemies_attack) {
      has("the attacks in the enemies' lists");
    } else if (request_.all_attacks) {
      has("every attack that a hero can come by");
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
