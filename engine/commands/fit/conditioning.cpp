#include "engine/commands/fit/conditioning.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "engine/text/strings.h"

namespace truehit::fitting {
namespace {

// What an empty cell gives to the input that stands for an output.
constexpr double kNoCell = std::numeric_limits<double>::lowest();

bool is_random_output(const Statement& statement) {
  return statement.kind == StatementKind::kOutput &&
         (statement.value.random || (statement.given && statement.given->random));
}

Expr tree_node(ExprKind kind, ValueKind type, std::vector<Expr> operands, Operator op = {}) {
  const bool random = std::ranges::any_of(operands, &Expr::random);
  const Position at = operands.front().at;
  return {.kind = kind,
          .type = type,
          .op = op,
          .random = random,
          .at = at,
          .operands = std::move(operands)};
}

Expr tree_constant(double number, ValueKind type, Position at) {
  return {.kind = ExprKind::kConstant, .type = type, .number = number, .at = at};
}

Expr tree_equal(Expr a, Expr b) {
  return tree_node(ExprKind::kOperation, ValueKind::kBool, {std::move(a), std::move(b)},
                   Operator::kEqual);
}

// Adds `let NEW = value` to the rule, and gives NEW.
Expr kept_in_slot(Rule& rule, Expr value) {
  Expr local{.kind = ExprKind::kLocal,
             .type = value.type,
             .random = value.random,
             .index = rule.slots++,
             .at = value.at};
  rule.body.push_back({StatementKind::kDeclare, local.index, local.at, std::move(value)});
  return local;
}

// An output as it was where its statement stood.
struct KeptOutput {
  Expr occurs;
  Expr value;  // meaningless unless it occurs
};

KeptOutput keep_output(Rule& rule, const Statement& output) {
  const ValueKind type = output.value.type;
  if (!output.given) {
    return {tree_constant(1, ValueKind::kBool, output.at), kept_in_slot(rule, output.value)};
  }
  const std::vector<Symbol>& choices = rule.outputs[output.index].choices;
  const Expr unused = tree_constant(choices.empty() ? 0 : choices.front(), type, output.at);
  const Expr occurs = kept_in_slot(rule, *output.given);
  return {occurs,
          kept_in_slot(rule, tree_node(ExprKind::kIf, type, {occurs, output.value, unused}))};
}

// Adds the input that holds an output's cell, and gives the test that a trial agrees with it. An
// empty cell means that the output's `given` did not hold, or without one that nobody recorded it.
Expr agreement_with_cell(Rule& rule, const Statement& statement) {
  const Output& output = rule.outputs[statement.index];
  const Expr cell{.kind = ExprKind::kInput,
                  .type = statement.value.type,
                  .index = static_cast<std::uint32_t>(rule.inputs.size()),
                  .at = statement.at};
  const ScalarType::Kind kind = output.kind == OutputKind::kRate     ? ScalarType::Kind::kBool
                                : output.kind == OutputKind::kShares ? ScalarType::Kind::kChoice
                                                                     : ScalarType::Kind::kReal;
  rule.inputs.push_back({.name = std::string(kOutputPrefix) + output.name,
                         .at = output.at,
                         .type = {.kind = kind, .choices = output.choices}});

  const auto [occurs, value] = keep_output(rule, statement);
  const auto operation = [](Operator op, ValueKind type, std::vector<Expr> operands) {
    return tree_node(ExprKind::kOperation, type, std::move(operands), op);
  };
  const auto number = [&](Operator op, std::vector<Expr> operands) {
    return operation(op, ValueKind::kNumber, std::move(operands));
  };
  Expr equals = tree_equal(value, cell);
  if (output.kind == OutputKind::kMean) {
    // To 12 digits, as an outcome is matched.
    const Expr digits = tree_constant(1e-12, ValueKind::kNumber, statement.at);
    equals = operation(Operator::kLessEqual, ValueKind::kBool,
                       {number(Operator::kAbs, {number(Operator::kSubtract, {value, cell})}),
                        number(Operator::kAbs, {number(Operator::kMultiply, {digits, cell})})});
  }
  return tree_node(
      ExprKind::kIf, ValueKind::kBool,
      {tree_equal(cell, tree_constant(kNoCell, cell.type, statement.at)),
       output.conditional ? operation(Operator::kNot, ValueKind::kBool, {occurs}) : occurs,
       tree_node(ExprKind::kAnd, ValueKind::kBool, {occurs, equals})});
}

// What a top-level statement does, with all that is nested in it.
struct Footprint {
  std::set<std::uint32_t> reads;  // slots
  std::set<std::uint32_t> writes;
  bool draws = false;

  void add(const Expr& expr) {
    if (expr.kind == ExprKind::kLocal) reads.insert(expr.index);
    // A call on a drawn argument is taken to draw as well.
    draws = draws || expr.kind == ExprKind::kDraw ||
            (expr.kind == ExprKind::kCall && expr.random) ||
            (expr.kind == ExprKind::kListCall && traits(expr.list_function).draws);
    for (const Expr& operand : expr.operands) add(operand);
  }

  void add(const Statement& statement) {
    if (statement.kind == StatementKind::kDeclare || statement.kind == StatementKind::kAssign)
      writes.insert(statement.index);
    add(statement.value);
    if (statement.given) add(*statement.given);
    for (const Statement& inner : statement.body) add(inner);
    for (const Statement& inner : statement.otherwise) add(inner);
  }
};

// The top-level statements whose draws may reach any of the named outputs.
std::set<std::size_t> draws_behind(const Rule& rule, std::span<const std::string> outputs) {
  std::set<std::size_t> drawing;
  std::set<std::uint32_t> needed;
  for (std::size_t i = rule.body.size(); i-- > 0;) {
    const Statement& statement = rule.body[i];
    Footprint footprint;
    footprint.add(statement);
    const bool counts = statement.kind == StatementKind::kOutput
                            ? std::ranges::count(outputs, rule.outputs[statement.index].name) > 0
                            : std::ranges::any_of(footprint.writes, [&](std::uint32_t slot) {
                                return needed.contains(slot);
                              });
    if (!counts) continue;
    needed.merge(footprint.reads);
    if (footprint.draws) drawing.insert(i);
  }
  return drawing;
}

// If it is false, the outcome is independent of those outputs.
bool shares_a_draw(const Hypothesis& hypothesis, std::span<const std::string> outputs) {
  const std::set<std::size_t> theirs = draws_behind(*hypothesis.rule, outputs);
  return std::ranges::any_of(draws_behind(*hypothesis.rule, {&hypothesis.outcome().name, 1}),
                             [&](std::size_t statement) { return theirs.contains(statement); });
}

}  // namespace

std::vector<std::string> other_random_outputs(std::span<const Hypothesis> hypotheses) {
  std::set<std::string> names;
  for (const Hypothesis& hypothesis : hypotheses) {
    for (const Statement& statement : hypothesis.rule->body) {
      if (is_random_output(statement) && statement.index != hypothesis.output)
        names.insert(hypothesis.rule->outputs[statement.index].name);
    }
  }
  return {names.begin(), names.end()};
}

void condition_on_outputs(Hypothesis& hypothesis, const Log& log, const Control& control) {
  const std::vector<std::string>& given = log.facts.given;
  const Rule& written = *hypothesis.rule;
  for (const std::string& name : given) {
    if (!control.warn || std::ranges::count(written.outputs, name, &Output::name) > 0) continue;
    control.warn(
        fmt::format("the rows are chosen or grouped by the output {}, which {} lacks, so its "
                    "chances are taken to hold for any value of that.",
                    backticked(name), backticked(hypothesis.name)));
  }
  if (!shares_a_draw(hypothesis, given)) return;

  Rule rule = written;
  rule.body.clear();
  Statement outcome;
  std::vector<Expr> conditions;
  for (const Statement& statement : written.body) {
    if (statement.kind != StatementKind::kOutput) {
      rule.body.push_back(statement);
    } else if (statement.index == hypothesis.output) {
      KeptOutput kept = keep_output(rule, statement);
      outcome = {StatementKind::kOutput, 0, statement.at, std::move(kept.value), kept.occurs};
    } else if (std::ranges::count(given, written.outputs[statement.index].name) > 0) {
      conditions.push_back(agreement_with_cell(rule, statement));
    }
  }
  for (Expr& condition : conditions) {
    outcome.given = tree_node(ExprKind::kAnd, ValueKind::kBool,
                              {outcome.given.value_or(Expr{}), std::move(condition)});
  }
  rule.body.push_back(std::move(outcome));

  // `conditional` stays as it was, since it says whether the log may leave the outcome empty.
  rule.outputs = {hypothesis.outcome()};
  rule.outputs.front().formula.reset();
  rule.formula_points.clear();
  if (hypothesis.outcome().formula && control.warn) {
    control.warn(
        fmt::format("the `formula` of {} is not the chance given {}, so the rule's rolls "
                    "are solved instead.",
                    backticked(hypothesis.outcome().name), backticked(given.front())));
  }
  hypothesis.output = 0;
  hypothesis.inputs.resize(rule.inputs.size(), InputValue{kNoCell});
  hypothesis.rule = std::make_shared<const Rule>(std::move(rule));
}

}  // namespace truehit::fitting
