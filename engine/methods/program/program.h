// One case of a rule as a flat list of scalar instructions, with all that is constant folded away.
//
// An instruction defines one value, named by its index, and reads only earlier ones. There are no
// jumps: a branch gives its instructions a guard, and a kSelect joins its results. Where its guard
// is false, an instruction cannot fail and its value is unspecified. No result depends on such a
// value, so a method may skip it or compute it anyway, whichever is cheaper.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "engine/rule/limits.h"
#include "engine/rule/list_faults.h"
#include "engine/rule/tree.h"

namespace truehit {

using ValueId = std::uint32_t;

// Every program starts with the constants 0 and 1. Unused operands are kFalse.
inline constexpr ValueId kFalse = 0;
inline constexpr ValueId kTrue = 1;

enum class Code : std::uint8_t {
  kConstant,   // range.low
  kOperation,  // `op` of one or two operands. Fails if the result is not finite.
  kDraw,       // `draw` of one or two operands. Fails unless can_draw().
  kAnd,        // of two bools. If one is false, the other may be unspecified.
  kOr,         // of two bools. If one is true, the other may be unspecified.
  kSelect,     // operands[1] if operands[0] holds, else operands[2]. The other may be unspecified.
  kCheck,      // no value. Fails as Program::checks[index] says, given operands[0] and [1].
  kLoop,       // no value. Starts Program::loops[index]; its guard is the first test's result.
  kCarried,    // a variable at the start of a pass. These come straight after their kLoop.
  kEndLoop,    // no value. Ends Program::loops[index].
  kResult,     // a variable after the loop. These come straight after their kEndLoop.

  // How many of operands[0] dice or cards show a face with the weight operands[1], if all other
  // faces have operands[2]. Only a program that is bound face by face, for the solver, has these.
  kBinomial,        // of dice
  kHypergeometric,  // of cards, where the weights are numbers of cards
};

constexpr bool is_face_count(Code code) {
  return code == Code::kBinomial || code == Code::kHypergeometric;
}

constexpr bool is_draw(Code code) {
  return code == Code::kDraw || is_face_count(code);
}

constexpr bool is_loop_part(Code code) {
  return code == Code::kLoop || code == Code::kCarried || code == Code::kEndLoop ||
         code == Code::kResult;
}

// What is known of a value wherever its guard holds and nothing has failed.
struct Range : Interval {
  bool whole = false;

  bool is_bool() const { return whole && low >= 0 && high <= 1; }

  // For a value worked out whether or not its guard holds, which may then be anything, or NaN.
  double confine(double value) const {
    return std::clamp(std::isfinite(value) ? value : 0, low, high);
  }

  bool operator==(const Range&) const = default;
};

struct Instruction {
  Code code = Code::kConstant;
  Operator op = Operator::kAdd;
  Draw draw = Draw::kChance;
  bool may_fail = false;  // false where the operands' ranges rule failure out
  std::array<ValueId, 3> operands{};
  // A bool that is specified in every trial that runs this loop body (or the top level). It
  // includes every branch around the instruction, up to the innermost loop.
  ValueId guard = kTrue;
  std::uint32_t index = 0;
  Range range;
  Position at;
};

struct LoopVariable {
  ValueId initial = kFalse;  // before the loop
  ValueId carried = kFalse;  // its kCarried: `initial` in the first pass, then the last `next`
  ValueId next = kFalse;     // at the end of a pass
  ValueId result = kFalse;   // its kResult: the last `next`, or `initial` if there was no pass
};

// Trials for which the guard of `begin` holds run the body, and run it again while `again` holds.
// One for which it holds after `limit` passes is cut off, and goes on after the loop. The body may
// read values from before the loop. What follows the loop reads nothing of the body but constants.
struct Loop {
  ValueId begin = kFalse;  // its kLoop
  ValueId end = kFalse;    // its kEndLoop
  ValueId again = kFalse;
  std::uint32_t limit = 0;  // at least 1, or kNoLimit
  std::vector<LoopVariable> variables;

  // The passes that ranges allow for. With no limit, that is as far as a double can count.
  double most_passes() const { return limit == kNoLimit ? kMaxWhole : limit; }
};

// A way to fail that no operation or draw covers.
struct Check {
  enum class Kind : std::uint8_t {
    kRange,    // fails unless can_walk(operands[0], operands[1])
    kNoArm,    // fails if reached: no arm of a match holds operands[0]
    kList,     // fails if reached, with `fault` and the two operands
    kRefusal,  // refuses the case; a bound program has none left
  };
  Kind kind = Kind::kRefusal;
  std::uint32_t refusal = 0;  // which of the binder's errors a kRefusal throws
  ListFault fault = ListFault::kBadIndex;
};

struct ProgramOutput {
  ValueId value = kFalse;  // unspecified where `given` is false
  ValueId given = kTrue;
};

// Which of a rule's draws a program makes. With kAll, it makes just those that a walk of the rule
// makes, needed or not, and in the same order, so that a trial can be replayed.
enum class Draws : std::uint8_t { kNeeded, kAll };

struct Pools;  // pools.h

struct Program {
  const Rule* rule = nullptr;
  Draws draws = Draws::kNeeded;
  std::vector<Instruction> code;
  std::vector<Loop> loops;
  std::vector<Check> checks;
  std::vector<ProgramOutput> outputs;      // one for each of Rule::outputs
  std::vector<std::uint32_t> inputs_read;  // the inputs that the case reaches, ascending
  std::shared_ptr<const Pools> pools;  // if the solver may gain by binding the case face by face
  double left_out = 0;  // if bound so, bounds the chance that a trial shows a face that it lacks

  const Instruction& operator[](ValueId id) const { return code[id]; }
  bool is_constant(ValueId id) const { return code[id].code == Code::kConstant; }
  double constant(ValueId id) const { return code[id].range.low; }

  ValueId append(const Instruction& instruction) {
    code.push_back(instruction);
    return static_cast<ValueId>(code.size() - 1);
  }

  // Whether `instruction` must be kept even if nothing reads its value.
  bool has_effect(const Instruction& instruction) const {
    return instruction.may_fail || instruction.code == Code::kLoop ||
           (instruction.code == Code::kDraw && draws == Draws::kAll);
  }

  // Passes each id that the loops and outputs hold through `new_id`.
  template <class NewId>
  void rename(const NewId& new_id) {
    for (Loop& loop : loops) {
      for (ValueId* id : {&loop.begin, &loop.end, &loop.again}) *id = new_id(*id);
      for (LoopVariable& v : loop.variables) {
        v = {new_id(v.initial), new_id(v.carried), new_id(v.next), new_id(v.result)};
      }
    }
    for (ProgramOutput& output : outputs) output = {new_id(output.value), new_id(output.given)};
  }

  // The loop variable of a kCarried or a kResult.
  const LoopVariable& variable(ValueId id) const {
    const Loop& loop = loops[code[id].index];
    return loop.variables[id - 1 - (id > loop.end ? loop.end : loop.begin)];
  }
};

}  // namespace truehit
