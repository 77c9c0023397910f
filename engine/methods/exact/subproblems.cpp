#include "engine/methods/exact/subproblems.h"

#include <algorithm>
#include <utility>

namespace truehit::exact {
namespace {

constexpr std::uint32_t kNoStep = ~std::uint32_t{0};

// A part that reads more values than this would seldom see the same ones twice.
constexpr std::size_t kMostPartReads = 16;
constexpr std::size_t kMostPartDepth = 32;

// The post-dominator tree of a block: a step's parent is the first step through which all of its
// effects pass. The root is the end of the block, numbered as one more step.
class EffectTree {
 public:
  EffectTree(const Block& steps, std::span<const ValueId> kept,
             const std::vector<std::uint32_t>& step_of, Meter& meter)
      : parent_(steps.size() + 1), size_(steps.size() + 1, 1), order_(steps.size() + 1) {
    const auto root = static_cast<std::uint32_t>(steps.size());
    std::vector<std::uint32_t> last_reader(steps.size(), kNoStep);
    const auto link = [&](ValueId id, std::uint32_t reader) {
      const std::uint32_t step = step_of[id];
      if (step == kNoStep || parent_[step] == root) return;
      // Readers come in falling order, and neighbours meet soon, which keeps the climbs short.
      std::uint32_t other = std::exchange(last_reader[step], reader);
      std::size_t climbed = 0;
      for (; other != kNoStep && reader != other; ++climbed) {
        std::uint32_t& lower = reader < other ? reader : other;
        lower = parent_[lower];
      }
      meter.spend(2 * climbed);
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

  // A step and all below it, each after those that it reads.
  std::span<const std::uint32_t> subtree(std::uint32_t step) const {
    return {&order_[place_[step] + 1 - size_[step]], size_[step]};
  }

 private:
  void lay_out(std::uint32_t root) {
    for (std::uint32_t step = 0; step < root; ++step) size_[parent_[step]] += size_[step];
    place_.assign(root + 1, root);
    std::vector<std::uint32_t> free_below = place_;
    for (std::uint32_t step = root; step-- > 0;) {
      free_below[step] = place_[step] = free_below[parent_[step]] - 1;
      free_below[parent_[step]] -= size_[step];
      order_[place_[step]] = step;
    }
  }

  std::vector<std::uint32_t> parent_;
  std::vector<std::uint32_t> size_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> place_;  // in order_
};

struct Part {
  std::uint32_t last = kNoStep;  // the step that gives its result
  std::vector<std::uint32_t> members;
  std::vector<ValueId> reads;
  std::size_t outer = 0;  // the part around it. Part 0 is the block itself.
  std::size_t depth = 0;
  Block body;
};

class Splitter {
 public:
  Splitter(Block steps, std::span<const ValueId> kept, bool is_loop_body, const Survey& survey,
           const std::vector<std::uint32_t>& step_of, Meter& meter)
      : steps_(std::move(steps)),
        is_loop_body_(is_loop_body),
        survey_(survey),
        step_of_(step_of),
        meter_(meter),
        tree_(steps_, kept, step_of, meter),
        parts_(1),
        part_of_(steps_.size()),
        member_of_(steps_.size(), kNoStep) {}

  Block split() {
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
      Part part = gather(step);
      if (!is_possible(part) || !is_useful(part)) continue;
      for (const std::uint32_t member : part.members) part_of_[member] = parts_.size();
      parts_.push_back(std::move(part));
    }
    return assemble();
  }

 private:
  bool is_inside(ValueId id, std::uint32_t last) const {
    return step_of_[id] != kNoStep && member_of_[step_of_[id]] == last;
  }

  // The steps below `last` that depend on a draw below it. The others are left to the caller: a
  // function of some values never has more states than they have.
  Part gather(std::uint32_t last) {
    Part part{.last = last, .outer = part_of_[last], .depth = parts_[part_of_[last]].depth + 1};
    meter_.spend(100 + 30 * tree_.subtree(last).size());
    const auto inside = [&](ValueId id) { return is_inside(id, last); };
    for (const std::uint32_t index : tree_.subtree(last)) {
      const Step& step = steps_[index];
      if (step.instruction.code != Code::kDraw && !step.loop &&
          std::ranges::none_of(step.reads, inside)) {
        continue;
      }
      member_of_[index] = last;
      part.members.push_back(index);
      for (const ValueId id : step.reads) {
        if (part.reads.size() > kMostPartReads) break;
        if (!inside(id) && std::ranges::count(part.reads, id) == 0) part.reads.push_back(id);
      }
    }
    return part;
  }

  // A continuous value is tied to the table that holds it.
  bool is_possible(const Part& part) const {
    const auto continuous = [&](ValueId id) { return survey_.values[id].continuous; };
    return !part.members.empty() && part.depth <= kMostPartDepth &&
           part.reads.size() <= kMostPartReads && !continuous(steps_[part.last].value) &&
           std::ranges::none_of(part.reads, continuous);
  }

  bool is_useful(const Part& part) const {
    if (part.members.size() == 1 && !steps_[part.last].loop) return false;
    // A loop that runs once does best to move all its starting states together.
    const auto is_loop = [&](std::uint32_t member) { return steps_[member].loop != nullptr; };
    if (!is_loop_body_ && std::ranges::any_of(part.members, is_loop)) return false;
    if (part.outer == 0 && is_loop_body_) return !has_shortcut(part);
    // One that reads just what the part around it reads would never be used twice.
    const std::vector<ValueId>& outer = parts_[part.outer].reads;
    return !std::ranges::is_permutation(part.reads, outer) && !has_shortcut(part);
  }

  // Whether the part only compares a value with an independent one, or adds one to it and perhaps
  // clamps the sum. Those are quicker for all states at once.
  bool has_shortcut(const Part& part) const {
    std::uint32_t top = part.last;
    const auto is = [&](Operator op) {
      return steps_[top].instruction.code == Code::kOperation && steps_[top].instruction.op == op;
    };
    while ((is(Operator::kMin) || is(Operator::kMax)) && steps_[top].reads.size() == 1) {
      top = step_of_[steps_[top].reads.front()];
    }
    const Instruction& instruction = steps_[top].instruction;
    const bool adds = (is(Operator::kAdd) || is(Operator::kSubtract)) && instruction.range.whole;
    const bool compares = instruction.code == Code::kOperation && is_comparison(instruction.op);
    if (part.reads.empty() || !(adds || compares)) return false;
    return std::ranges::all_of(part.members, [&](std::uint32_t member) {
      const auto inside = [&](ValueId id) { return is_inside(id, part.last); };
      return member == top || std::ranges::all_of(steps_[member].reads, inside);
    });
  }

  Block assemble() {
    if (parts_.size() == 1) return std::move(steps_);
    for (std::uint32_t index = 0; index < steps_.size(); ++index) {
      Part& part = parts_[part_of_[index]];
      const ValueId value = steps_[index].value;
      part.body.push_back(std::move(steps_[index]));
      if (part.last != index) continue;
      parts_[part.outer].body.push_back({.kind = Step::Kind::kPart,
                                         .value = value,
                                         .reads = std::move(part.reads),
                                         .body = std::move(part.body)});
    }
    return std::move(parts_.front().body);
  }

  Block steps_;
  bool is_loop_body_;
  const Survey& survey_;
  const std::vector<std::uint32_t>& step_of_;
  Meter& meter_;
  EffectTree tree_;
  std::vector<Part> parts_;
  std::vector<std::size_t> part_of_;
  std::vector<std::uint32_t> member_of_;  // the `last` of the latest gather() that took each step
};

}  // namespace

PartFinder::PartFinder(const Survey& survey, Meter& meter)
    : survey_(survey), meter_(meter), step_of_(survey.values.size(), kNoStep) {}

Block PartFinder::split(Block steps, std::span<const ValueId> kept, bool is_loop_body) {
  for (std::uint32_t index = 0; index < steps.size(); ++index) {
    for_each_result(steps[index], [&](ValueId id) { step_of_[id] = index; });
  }
  return Splitter(std::move(steps), kept, is_loop_body, survey_, step_of_, meter_).split();
}

}  // namespace truehit::exact
