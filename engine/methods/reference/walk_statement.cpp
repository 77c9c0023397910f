#include <algorithm>

#include "engine/methods/reference/bounds.h"
#include "engine/methods/reference/walker.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"

namespace truehit::reference {

Walker::Walker(const Rule& rule, const Inputs& inputs, Hooks hooks)
    : rule_(rule), inputs_(inputs), hooks_(hooks), inputs_seen_(rule.inputs.size()) {
  slots_.reserve(256);
  reserve_frame(rule.slots);
}

const Trial& Walker::trial(DrawSource& draws) {
  draws_ = &draws;
  steps_ = 0;
  trial_.outputs.assign(rule_.outputs.size(), std::nullopt);
  trial_.cut_off = false;
  return_to(0);  // drops the last trial's lists
  reserve_frame(rule_.slots);
  check_limits({});
  run(rule_.body);
  if (hooks_.observer) hooks_.observer->end_trial({slots_.data(), rule_.slots}, steps_);
  return trial_;
}

std::vector<std::optional<double>> Walker::closed_forms() {
  std::vector<std::optional<double>> forms(rule_.outputs.size());
  const std::span body(rule_.body);
  std::size_t done = 0;
  for (const FormulaPoint& point : rule_.formula_points) {
    run(body.subspan(done, point.statements_above - done));
    done = point.statements_above;
    if (hooks_.needless && hooks_.needless->formulas.contains(point.output)) continue;
    forms[point.output] = scalar(rule_.outputs[point.output].formula->value) + 0.0;
  }
  run(body.subspan(done));
  return forms;
}

double Walker::query(const Query& query) {
  query_ = &query;
  return in_own_frame(query.formula).number();
}

Rule Walker::quoted_parts() const {
  Rule quoted_parts{.sources = rule_.sources, .symbols = rule_.symbols};
  if (query_ != nullptr) quoted_parts.sources.push_back(query_->source);
  return quoted_parts;
}

void Walker::run(std::span<const Statement> statements) {
  for (const Statement& statement : statements) run(statement);
}

void Walker::run(const Statement& statement) {
  ++steps_;
  if (draws_ == nullptr && !is_drawless(statement)) return;
  if (hooks_.needless && hooks_.needless->statements.contains(&statement)) return;
  switch (statement.kind) {
    case StatementKind::kDeclare:
    case StatementKind::kAssign: assign(statement); break;
    case StatementKind::kIf:
      run(scalar(statement.value) != 0 ? statement.body : statement.otherwise);
      break;
    case StatementKind::kFor: run_for(statement); break;
    case StatementKind::kWhile: run_while(statement); break;
    case StatementKind::kRequire:
      if (scalar(statement.value) == 0) throw unmet_requirement_error(quoted_parts(), statement);
      break;
    case StatementKind::kOutput:
      if (!statement.given || scalar(*statement.given) != 0) {
        trial_.outputs[statement.index] = value_for(statement).number() + 0.0;  // -0 becomes 0
      }
      break;
  }
}

void Walker::assign(const Statement& statement) {
  const bool of_element = statement.value.kind == ExprKind::kReplace;
  set(statement.index, of_element ? replaced(statement.value, &statement) : value_for(statement));
}

Value Walker::value_for(const Statement& statement) {
  Value result = value(statement.value);
  if (hooks_.observer) hooks_.observer->assigned(statement, {}, result);
  return result;
}

void Walker::run_for(const Statement& loop) {
  const Sequence elements = sequence(loop.value);
  if (draws_ == nullptr && std::ranges::none_of(loop.body, is_drawless)) return;
  if (hooks_.needless && hooks_.needless->passes.contains(&loop)) return;
  expect_passes(elements.size);
  for (std::size_t i = 0; i < elements.size; ++i) {
    check_limits(loop.at);
    set(loop.index, elements[i]);
    run(loop.body);
  }
}

// The limit on steps ends a loop with no limit of its own.
static_assert(kMaxWalkSteps < kNoLimit);

void Walker::run_while(const Statement& loop) {
  const RunningLoop outer = longest_;
  for (std::uint32_t passes = 0; scalar(loop.value) != 0; ++passes) {
    if (passes == loop.index || (hooks_.loops_once && loop.value.random && passes == 1)) {
      trial_.cut_off = true;
      break;
    }
    if (passes >= outer.passes) longest_ = {&loop, passes};
    check_limits(loop.at);
    run(loop.body);
  }
  longest_ = outer;
}

void Walker::expect_passes(std::size_t passes) const {
  constexpr std::size_t kFewestStepsInPass = 3;
  if (hooks_.most_steps && steps_ + kFewestStepsInPass * passes > *hooks_.most_steps) {
    throw LongWalk();
  }
}

// Called at each pass of a loop, each call and each list, since only they make a walk longer than
// its rule.
void Walker::check_limits(Position at) {
  if (++steps_ > kMaxWalkSteps) {
    if (longest_.loop == nullptr || longest_.loop->index != kNoLimit) {
      throw too_many_steps_error(quoted_parts(), at);
    }
    throw endless_loop_error(quoted_parts(), longest_.loop->at, longest_.passes);
  }
  expect_passes(0);
  // Every value that is held took an operation to make.
  if (top_ + held_ > kMaxOperations) throw too_many_operations_error(quoted_parts(), at);
  if (hooks_.stop && hooks_.stop->load(std::memory_order_relaxed)) throw Stopped();
}

}  // namespace truehit::reference
