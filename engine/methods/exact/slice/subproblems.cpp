// Finds the subproblems of a block, which can be solved on their own and memoised.
//
// If some draws reach the rest of the block only through one value, such as the damage of one blow,
// they and the steps between form a subproblem. A subproblem is solved in small factors of its own,
// once for each set of values that it reads. The block sees only the distribution of its result.
#include <algorithm>
#include <utility>

#include "engine/methods/exact/slice/slice.h"

namespace truehit::exact {
namespace {

// A subproblem that reads more values than this would seldom see the same ones twice.
constexpr std::size_t kMaxReads = 16;
constexpr std::size_t kMaxDepth = 32;

// The post-dominator tree of a block: a step's parent is the first step through which all of its
// effects pass. The root is the end of the block, numbered as one more step.
class PostDominatorTree {
 public:
  PostDominatorTree(const Steps& steps, std::span<const ValueId> kept,
                    const std::vector<std::uint32_t>& step_of, Budget& budget)
      : parent_(steps.size() + 1), size_(steps.size() + 1, 1), order_(steps.size() + 1) {
    const auto root = static_cast<std::uint32_t>(steps.size());
    std::vector<std::uint32_t> last_reader(steps.size(), kNoStep);
    const auto link = [&](ValueId id, std::uint32_t reader) {
      const std::uint32_t step = step_of[id];
      if (step == kNoStep || parent_[step] == root) return;
      // The common ancestor with the last reader is near, because readers come in order.
      std::uint32_t other = std::exchange(last_reader[step], reader);
      std::size_t climbed = 0;
      for (; other != kNoStep && reader != other; ++climbed) {
        std::uint32_t& lower = reader < other ? reader : other;
        lower = parent_[lower];
      }
      budget.spend(2 * climbed);
      parent_[step] = std::max(parent_[step], reader);
    };
    for (const ValueId id : kept) link(id, root);
    for (std::uint32_t step = root; step-- > 0;) {
      if (last_reader[step] == kNoStep) parent_[step] = root;
      for (const ValueId id : steps[step].reads) link(id, step);
    }
    lay_out(root);
  }

  std::uint32_t parent(std::uint32_t step) const { return parent_[step]; }

  // A step and its descendants, in post-order, so that a step follows those that it reads.
  std::span<const std::uint32_t> subtree(std::uint32_t step) const {
    return {&order_[position_[step] + 1 - size_[step]], size_[step]};
  }

 private:
  void lay_out(std::uint32_t root) {
    for (std::uint32_t step = 0; step < root; ++step) size_[parent_[step]] += size_[step];
    position_.assign(root + 1, root);
    std::vector<std::uint32_t> free_below = position_;
    for (std::uint32_t step = root; step-- > 0;) {
      free_below[step] = position_[step] = free_below[parent_[step]] - 1;
      free_below[parent_[step]] -= size_[step];
      order_[position_[step]] = step;
    }
  }

  std::vector<std::uint32_t> parent_;
  std::vector<std::uint32_t> size_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> position_;  // of each step in order_
};

struct Subproblem {
  std::uint32_t last = kNoStep;  // the step that gives its result
  std::vector<std::uint32_t> members;
  std::vector<ValueId> reads;
  std::size_t outer = 0;  // the enclosing subproblem, or 0 for the block itself
  std::size_t depth = 0;
  Steps body;
};

class Splitter {
 public:
  Splitter(Steps steps, std::span<const ValueId> kept, bool is_loop_body,
           const SubproblemFinder& finder)
      : steps_(std::move(steps)),
        is_loop_body_(is_loop_body),
        finder_(finder),
        tree_(steps_, kept, finder.step_of, finder.budget),
        found_(1),
        owner_(steps_.size()),
        member_of_(steps_.size(), kNoStep) {}

  Steps split() {
    // Looking at every link of a long chain would take quadratic time, so a large subtree is passed
    // over until it is well below the size of the last one looked at.
    constexpr std::size_t kLarge = 300;
    std::vector<std::size_t> last_size(steps_.size() + 1, 2 * steps_.size());
    for (auto step = static_cast<std::uint32_t>(steps_.size()); step-- > 0;) {
      const std::size_t size = tree_.subtree(step).size();
      last_size[step] = last_size[tree_.parent(step)];
      if (size == 1 && !steps_[step].loop) continue;
      if (steps_[step].value == kFalse || (size > kLarge && 4 * size > 3 * last_size[step])) {
        continue;
      }
      last_size[step] = size;
      Subproblem sub = gather(step);
      if (!is_possible(sub) || !is_useful(sub)) continue;
      for (const std::uint32_t member : sub.members) owner_[member] = found_.size();
      found_.push_back(std::move(sub));
    }
    return assemble();
  }

 private:
  bool is_inside(ValueId id, std::uint32_t last) const {
    return finder_.step_of[id] != kNoStep && member_of_[finder_.step_of[id]] == last;
  }

  // The steps below `last` that depend on a draw below it. The others are left to the caller: a
  // function of some values never has more states than they have.
  Subproblem gather(std::uint32_t last) {
    Subproblem sub{.last = last, .outer = owner_[last], .depth = found_[owner_[last]].depth + 1};
    finder_.budget.spend(100 + 30 * tree_.subtree(last).size());
    const auto inside = [&](ValueId id) { return is_inside(id, last); };
    for (const std::uint32_t index : tree_.subtree(last)) {
      const Step& step = steps_[index];
      if (!is_draw(step.instruction.code) && !step.loop &&
          std::ranges::none_of(step.reads, inside)) {
        continue;
      }
      member_of_[index] = last;
      sub.members.push_back(index);
      for (const ValueId id : step.reads) {
        if (sub.reads.size() > kMaxReads) break;
        if (!inside(id) && std::ranges::count(sub.reads, id) == 0) sub.reads.push_back(id);
      }
    }
    return sub;
  }

  // A continuous value cannot leave its factor, which records the draws that it shares with others.
  bool is_possible(const Subproblem& sub) const {
    const auto continuous = [&](ValueId id) { return finder_.analysis.values[id].continuous; };
    return !sub.members.empty() && sub.depth <= kMaxDepth && sub.reads.size() <= kMaxReads &&
           !continuous(steps_[sub.last].value) && std::ranges::none_of(sub.reads, continuous);
  }

  bool is_useful(const Subproblem& sub) const {
    if (sub.members.size() == 1 && !steps_[sub.last].loop) return false;
    // An outermost loop is quicker with all its starting states in one factor.
    const auto is_loop = [&](std::uint32_t member) { return steps_[member].loop != nullptr; };
    if (!is_loop_body_ && std::ranges::any_of(sub.members, is_loop)) return false;
    if (is_fold(sub)) return false;
    // So is a short loop over a list, whose many elements would seldom be the same twice.
    const auto is_short_loop = [&](std::uint32_t member) {
      return is_loop(member) && steps_[member].loop->max_passes <= kMaxReads;
    };
    if (sub.reads.size() > kMaxReads / 2 && std::ranges::any_of(sub.members, is_short_loop)) {
      return false;
    }
    if (sub.outer == 0 && is_loop_body_) return !has_shortcut(sub);
    // With the same reads as the enclosing subproblem, a memoised result would never be used again.
    const std::vector<ValueId>& outer = found_[sub.outer].reads;
    return !std::ranges::is_permutation(sub.reads, outer) && !has_shortcut(sub);
  }

  // Whether the subproblem reads a series of drawn values and makes draws of its own for each. It
  // would need them all at once, where its separate steps can take each as it comes.
  bool is_fold(const Subproblem& sub) const {
    std::vector<ValueId> origins;
    for (const ValueId id : sub.reads) {
      const ValueId origin = finder_.analysis.values[id].last_source;
      if (finder_.step_of[id] != kNoStep && std::ranges::count(origins, origin) == 0)
        origins.push_back(origin);
    }
    const auto draws = [&](std::uint32_t member) {
      return is_draw(steps_[member].instruction.code) || steps_[member].loop != nullptr;
    };
    return origins.size() > 3 && std::ranges::count_if(sub.members, draws) >= std::ssize(origins);
  }

  // Whether the subproblem only compares two independent values, or adds them and perhaps clamps
  // the sum. The Propagator does those more quickly for all states at once.
  bool has_shortcut(const Subproblem& sub) const {
    std::uint32_t top = sub.last;
    const auto is = [&](Operator op) {
      return steps_[top].instruction.code == Code::kOperation && steps_[top].instruction.op == op;
    };
    while ((is(Operator::kMin) || is(Operator::kMax)) && steps_[top].reads.size() == 1) {
      top = finder_.step_of[steps_[top].reads.front()];
    }
    const Instruction& instruction = steps_[top].instruction;
    const bool adds = (is(Operator::kAdd) || is(Operator::kSubtract)) && instruction.range.whole;
    const bool compares = instruction.code == Code::kOperation && is_comparison(instruction.op);
    if (sub.reads.empty() || !(adds || compares)) return false;
    return std::ranges::all_of(sub.members, [&](std::uint32_t member) {
      const auto inside = [&](ValueId id) { return is_inside(id, sub.last); };
      return member == top || std::ranges::all_of(steps_[member].reads, inside);
    });
  }

  Steps assemble() {
    if (found_.size() == 1) return std::move(steps_);
    for (std::uint32_t index = 0; index < steps_.size(); ++index) {
      Subproblem& sub = found_[owner_[index]];
      const ValueId value = steps_[index].value;
      sub.body.push_back(std::move(steps_[index]));
      if (sub.last != index) continue;
      found_[sub.outer].body.push_back({.kind = Step::Kind::kSubproblem,
                                        .value = value,
                                        .reads = std::move(sub.reads),
                                        .body = std::move(sub.body)});
    }
    return std::move(found_.front().body);
  }

  Steps steps_;
  bool is_loop_body_;
  const SubproblemFinder& finder_;
  PostDominatorTree tree_;
  std::vector<Subproblem> found_;
  std::vector<std::size_t> owner_;
  std::vector<std::uint32_t> member_of_;  // the `last` of the latest gather() that took each step
};

}  // namespace

Steps SubproblemFinder::split(Steps steps, std::span<const ValueId> kept, bool is_loop_body) {
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    for_each_result(steps[index], [&](ValueId id) { step_of[id] = index; });
  }
  return Splitter(std::move(steps), kept, is_loop_body, *this).split();
}

}  // namespace truehit::exact
