#include "tests/methods/exact/brute_force.h"

#include "engine/methods/reference/reference.h"

namespace truehit::test {
namespace {

struct Negligible : std::exception {};

// Goes through the sequences of draws like an odometer whose wheels appear as they are needed.
class Odometer : public DrawSource {
 public:
  explicit Odometer(double least_chance) : least_chance_(least_chance) {}

  double draw(const Expr& site, double a, double b) override {
    if (chance_ < least_chance_) throw Negligible();
    if (site.draw == Draw::kChance) {
      if (a <= 0 || a >= 1) return a >= 1;
      const double hit = turn(2);
      chance_ *= hit == 1 ? a : 1 - a;
      return hit;
    }
    if (site.draw == Draw::kRandint) return a + roll(b - a + 1);
    double total = a;
    for (int die = 0; die < a; ++die) total += roll(b);
    return total;
  }

  double chance() const { return chance_; }

  // Moves on to the next sequence, if there is one.
  bool advance() {
    while (!wheels_.empty() && ++wheels_.back().at == wheels_.back().size) wheels_.pop_back();
    used_ = 0;
    chance_ = 1;
    return !wheels_.empty();
  }

 private:
  struct Wheel {
    double at = 0;
    double size = 0;
  };

  double turn(double size) {
    if (used_ == wheels_.size()) wheels_.push_back({0, size});
    return wheels_[used_++].at;
  }

  double roll(double sides) {
    chance_ /= sides;
    return turn(sides);
  }

  double least_chance_;
  std::vector<Wheel> wheels_;
  std::size_t used_ = 0;
  double chance_ = 1;
};

}  // namespace

Enumeration enumerate(const Rule& rule, const Inputs& inputs, double least_chance) {
  Enumeration all;
  all.chances.resize(rule.outputs.size());
  all.always_given.resize(rule.outputs.size(), true);
  Odometer draws(least_chance);
  do {
    Trial trial;
    try {
      trial = walk_trial(rule, inputs, draws);
    } catch (const Negligible&) {
      all.left_out += draws.chance();
      continue;
    }
    if (trial.cut_off) all.cut_off += draws.chance();
    all.always_cut_off = all.always_cut_off && trial.cut_off;
    for (std::size_t i = 0; i < trial.outputs.size(); ++i) {
      if (trial.outputs[i]) {
        all.chances[i][*trial.outputs[i]] += draws.chance();
      } else {
        all.always_given[i] = false;
      }
    }
  } while (draws.advance());
  return all;
}

}  // namespace truehit::test
