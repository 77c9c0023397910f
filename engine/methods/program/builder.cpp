#include "engine/methods/program/builder.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/methods/program/evaluate.h"

namespace truehit::program {

Builder::Builder(const Rule& rule, Draws draws) : program_{&rule, draws}, scopes_(1) {
  program_.code.reserve(32);
  program_.outputs.resize(rule.outputs.size());
  program_.append({.range = exactly(0)});
  program_.append({.range = exactly(1)});
}

Value Builder::operation(Operator op, Value a, Value b, Position at) {
  if (a.known() && b.known()) {
    const double folded = evaluate(op, a.number, b.number);
    if (std::isfinite(folded)) return {folded};
  }
  // These identities hold to the bit, but for the sign of zero, which no rule can observe.
  if ((op == Operator::kAdd && a.is(0)) || (op == Operator::kMultiply && a.is(1))) return b;
  if ((op == Operator::kAdd || op == Operator::kSubtract) && b.is(0)) return a;
  if ((op == Operator::kMultiply || op == Operator::kDivide) && b.is(1)) return a;
  if (is_rounding(op) && program_[a.id].range.whole) return a;
  if ((op == Operator::kEqual || op == Operator::kNotEqual) && a.known() != b.known()) {
    const auto numbers = possible_values(a.known() ? b : a);
    if (numbers && std::ranges::count(*numbers, (a.known() ? a : b).number) == 0) {
      return {op == Operator::kEqual ? 0.0 : 1.0};
    }
  }
  return emit_once({.code = Code::kOperation, .op = op, .at = at}, {a, b});
}

Value Builder::draw(Draw draw, Value a, Value b, Position at) {
  return emit({.code = Code::kDraw, .draw = draw, .at = at}, {a, b});
}

Value Builder::face_count(Code code, Value n, Value face, Value others, Position at) {
  if (n.is(0) || face.is(0)) return {0};
  // The last face takes all that are left. The `max` is for the sake of its range.
  if (others.is(0)) return operation(Operator::kMax, n, {0}, at);
  return emit({.code = code, .at = at}, {n, face, others});
}

Value Builder::both(Value a, Value b) {
  if (a.is(0) || b.is(1)) return a;
  if (b.is(0) || a.is(1)) return b;
  return emit_once({.code = Code::kAnd}, {a, b});
}

Value Builder::either(Value a, Value b) {
  if (a.is(1) || b.is(0)) return a;
  if (b.is(1) || a.is(0)) return b;
  return emit_once({.code = Code::kOr}, {a, b});
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
  if (condition.known()) return condition.is(0) ? if_false : if_true;
  if (if_true == if_false) return if_true;
  if (if_true.is(1) && if_false.is(0)) return condition;
  return emit_once({.code = Code::kSelect}, {condition, if_true, if_false});
}

void Builder::check(Check check, Value a, Value b, Position at) {
  const auto index = static_cast<std::uint32_t>(program_.checks.size());
  program_.checks.push_back(check);
  emit({.code = Code::kCheck, .index = index, .at = at}, {a, b});
}

void Builder::set_output(std::uint32_t index, Value value, Value given) {
  program_.outputs[index] = {id_of(value), id_of(given)};
}

void Builder::begin_branch(Value condition) {
  scopes_.push_back({guard_within(condition), ++scopes_opened_});
}

void Builder::begin_loop(Value enter, std::uint32_t limit, std::span<Value> variables,
                         std::span<const Position> places, Position at,
                         std::optional<std::pair<Value, Value>> ends) {
  const auto index = static_cast<std::uint32_t>(program_.loops.size());
  if (ends) counted_loops_.push_back({index, id_of(ends->first), id_of(ends->second)});
  Loop loop{.limit = limit};
  for (const Value variable : variables) loop.variables.push_back({.initial = id_of(variable)});
  loop.begin = program_.append(
      {.code = Code::kLoop, .guard = guard_within(enter), .index = index, .at = at});
  for (std::size_t i = 0; i < variables.size(); ++i) {
    loop.variables[i].carried =
        program_.append({.code = Code::kCarried, .index = index, .at = places[i]});
    variables[i] = {.id = loop.variables[i].carried};
  }
  program_.loops.push_back(std::move(loop));
  scopes_.push_back({kTrue, ++scopes_opened_, index});
}

void Builder::end_loop(Value again, std::span<Value> variables) {
  const std::uint32_t index = scopes_.back().loop.value_or(0);
  scopes_.pop_back();
  Loop& loop = program_.loops[index];
  loop.again = id_of(again);
  for (std::size_t i = 0; i < variables.size(); ++i) loop.variables[i].next = id_of(variables[i]);
  loop.end = program_.append({.code = Code::kEndLoop, .index = index});
  for (std::size_t i = 0; i < variables.size(); ++i) {
    LoopVariable& variable = loop.variables[i];
    const Range range = hull(program_[variable.initial].range, program_[variable.next].range);
    variable.result = program_.append({.code = Code::kResult,
                                       .guard = scopes_.back().guard,
                                       .index = index,
                                       .range = range,
                                       .at = program_[variable.carried].at});
    variables[i] = {.id = variable.result};
  }
}

std::optional<std::vector<double>> Builder::possible_values(Value value) const {
  constexpr std::size_t kMaxNumbers = 128;
  if (value.known()) return std::vector{value.number};
  std::vector<double> numbers;
  std::vector<ValueId> pending{value.id};
  for (std::size_t visits = 0; !pending.empty(); ++visits) {
    const Instruction& instruction = program_[pending.back()];
    pending.pop_back();
    const Range& range = instruction.range;
    if (visits + numbers.size() > 2 * kMaxNumbers) return std::nullopt;
    if (instruction.code == Code::kSelect) {
      pending.insert(pending.end(), {instruction.operands[1], instruction.operands[2]});
    } else if (range.low == range.high || (range.whole && range.high - range.low < kMaxNumbers)) {
      for (int i = 0; i <= range.high - range.low; ++i) numbers.push_back(range.low + i);
    } else {
      return std::nullopt;
    }
  }
  return numbers;
}

std::uint32_t Builder::current_loop() const {
  std::uint32_t serial = 0;
  for (const Scope& scope : scopes_) serial = scope.loop ? scope.serial : serial;
  return serial;
}

double Builder::most_runs() const {
  double runs = 1;
  for (const Scope& scope : scopes_) {
    if (scope.loop) runs *= program_.loops[*scope.loop].most_passes();
  }
  return runs;
}

bool Builder::may_fail_since(std::size_t earlier_size) const {
  return std::ranges::any_of(std::span(program_.code).subspan(earlier_size),
                             &Instruction::may_fail);
}

Program Builder::finish() {
  return prune(std::move(program_));
}

ValueId Builder::id_of(Value value) {
  if (!value.known()) return value.id;
  if (value.is(0)) return kFalse;
  if (value.is(1)) return kTrue;
  const auto [entry, is_new] = constants_.try_emplace(value.number);
  if (is_new) entry->second = program_.append({.range = exactly(value.number)});
  return entry->second;
}

Value Builder::emit(Instruction instruction, std::initializer_list<Value> operands) {
  std::ranges::transform(operands, instruction.operands.begin(), [&](Value v) { return id_of(v); });
  instruction.guard = scopes_.back().guard;
  infer_range(program_, instruction);
  if (instruction.range.low != instruction.range.high) return {.id = program_.append(instruction)};
  if (program_.has_effect(instruction)) program_.append(instruction);
  return {instruction.range.low};
}

// Common subexpression elimination.
Value Builder::emit_once(const Instruction& instruction, std::initializer_list<Value> operands) {
  std::array<ValueId, 3> ids{};
  std::ranges::transform(operands, ids.begin(), [&](Value v) { return id_of(v); });
  Built& built = built_[{instruction.code, instruction.op, ids}];
  if (built.id != kFalse && built.depth < scopes_.size() &&
      scopes_[built.depth].serial == built.serial) {
    return {.id = built.id};
  }
  const Value value = emit(instruction, operands);
  if (!value.known()) built = {value.id, scopes_.size() - 1, scopes_.back().serial};
  return value;
}

// A guard must be specified everywhere, so the conjunction has no guard itself.
ValueId Builder::guard_within(Value condition) {
  const ValueId outer = scopes_.back().guard;
  const ValueId inner = id_of(condition);
  if (outer == kTrue) return inner;
  if (inner == kTrue) return outer;
  Instruction conjunction{.code = Code::kAnd, .operands = {outer, inner}};
  infer_range(program_, conjunction);
  return program_.append(conjunction);
}

}  // namespace truehit::program
