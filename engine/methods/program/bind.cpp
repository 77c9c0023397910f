#include "engine/methods/program/bind.h"

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

#include "engine/methods/program/binder.h"

namespace truehit {
namespace program {
namespace {

Program bind_until_right(const Rule& rule, const Inputs& inputs, Draws draws, Hindsight& hindsight,
                         const FaceFinder* find_faces) {
  // Only a list that grows with each attempt takes this many.
  constexpr int kAttemptsBeforeDoubling = 8;
  constexpr int kMaxAttempts = 40;
  Position last_mistake;
  for (int attempt = 1; attempt <= kMaxAttempts; ++attempt) {
    hindsight.doubles_capacities = attempt > kAttemptsBeforeDoubling;
    try {
      Program bound = Binder(rule, inputs, draws, hindsight, find_faces).whole_rule();
      const std::optional<Position> mistake = std::exchange(hindsight.mistake, std::nullopt);
      if (!mistake) return bound;
      last_mistake = *mistake;
    } catch (const TooManyOperations&) {
      if (!hindsight.doubles_capacities) throw;
      break;
    }
  }
  throw unbounded_length_error(rule, last_mistake);
}

// Gives the outputs of a program that lacks some faces their true ranges, so that the solver can
// tell whether those faces matter. Returns false if their lack has made a constant of one.
bool restore_ranges(Program& by_face, const Program& whole) {
  for (std::size_t i = 0; i < whole.outputs.size(); ++i) {
    for (const auto part : {&ProgramOutput::value, &ProgramOutput::given}) {
      const ValueId own = by_face.outputs[i].*part;
      const ValueId original = whole.outputs[i].*part;
      if (whole.is_constant(original)) continue;
      if (by_face.is_constant(own)) return false;
      by_face.code[own].range = hull(by_face[own].range, whole[original].range);
    }
  }
  return true;
}

}  // namespace

Binder::Binder(const Rule& rule, const Inputs& inputs, Draws draws, Hindsight& hindsight,
               const FaceFinder* find_faces)
    : rule_(rule),
      inputs_(inputs),
      hindsight_(hindsight),
      find_faces_(find_faces),
      builder_(rule, draws),
      lists_(rule, builder_, hindsight),
      input_values_(rule.inputs.size()) {
  stack_.reserve(rule.slots + 64);
  stack_.resize(rule.slots);
}

Program Binder::whole_rule() {
  run(rule_.body);
  Program program = finish();
  for (std::uint32_t i = 0; i < input_values_.size(); ++i) {
    if (input_values_[i]) program.inputs_read.push_back(i);
  }
  std::set<const Expr*> pools = lists_.costly_pools();
  if (find_faces_ == nullptr && !pools.empty()) {
    program.pools =
        std::make_shared<Pools>(Pools{inputs_, std::move(pools), lists_.has_short_deal()});
  }
  program.left_out = left_out_;
  return program;
}

Program Binder::finish() {
  // The instructions of an attempt count against those that follow it.
  hindsight_.steps += 6 * builder_.size();
  builder_.narrow_ranges();
  lists_.review();
  if (hindsight_.mistake) return {};
  Program program = builder_.finish();
  // A refusal in a branch that ranges proved dead is gone by now.
  for (const Check& check : program.checks) {
    if (check.kind == Check::Kind::kRefusal) throw InputError(refusals_[check.refusal]);
  }
  return program;
}

// Inside a branch, a refusal is put off and gives a dummy value, since the branch may prove dead.
// So it is once the attempt rests on a hope, which may prove false.
Value Binder::refuse(const InputError& error, Position at) {
  if (builder_.is_unconditional() && lists_.hopes().lengths.empty() && !hindsight_.mistake) {
    throw InputError(error);
  }
  // An error holds a line of the rule, so errors are charged by their size.
  count_steps(10 * std::string_view(error.what()).size(), at);
  builder_.check({Check::Kind::kRefusal, static_cast<std::uint32_t>(refusals_.size())}, {}, {}, at);
  refusals_.push_back(error);
  return {};
}

}  // namespace program

Program bind_case(const Rule& rule, const Inputs& inputs, Draws draws) {
  program::Hindsight hindsight;
  return program::bind_until_right(rule, inputs, draws, hindsight, nullptr);
}

Program bind_by_place(Program program) {
  if (!program.pools || !program.pools->has_short_deal) return program;
  program::Hindsight hindsight{.deals_by_place = true};
  try {
    return program::bind_until_right(*program.rule, program.pools->inputs, program.draws, hindsight,
                                     nullptr);
  } catch (const InputError&) {
    return program;  // other ranges have taken it past a limit
  }
}

std::optional<Program> bind_by_face(const Program& program, const FaceFinder& find_faces) {
  program::Hindsight hindsight{.by_face = program.pools->sites};
  try {
    Program bound = program::bind_until_right(*program.rule, program.pools->inputs, Draws::kNeeded,
                                              hindsight, &find_faces);
    const auto counts_faces = [](const Instruction& each) { return is_face_count(each.code); };
    if (std::ranges::none_of(bound.code, counts_faces)) return std::nullopt;
    if (bound.left_out > 0 && !program::restore_ranges(bound, program)) return std::nullopt;
    return bound;
  } catch (const InputError&) {
    return std::nullopt;  // the case itself is sound, since `program` was bound from it
  }
}

}  // namespace truehit
