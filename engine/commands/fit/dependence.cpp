#include "engine/commands/fit/dependence.h"

#include <algorithm>
#include <span>
#include <utility>

#include "engine/methods/reference/arithmetic.h"

namespace truehit::fitting {

// Evaluates lazily, so that it reaches only what the output needs. A value is known unless a draw,
// a `var` or a list's element goes into it.
class Dependence::Slice {
 public:
  using Known = std::optional<double>;

  struct Slot {
    bool is_visited = false;
    Known value;
  };

  struct Frame {
    std::vector<Slot> slots;
    const Definitions* definitions = nullptr;  // none for a default
    std::span<const Expr> arguments;
    Frame* caller = nullptr;
  };

  Slice(const Dependence& dependence, const Inputs& inputs)
      : dependence_(dependence), inputs_(inputs), input_values_(inputs.size()) {}

  Known visit(const Expr& expr, Frame& frame) {
    constexpr std::size_t kMostSteps = 200'000;
    constexpr std::size_t kMostDepth = 400;
    gave_up_ = gave_up_ || ++steps_ > kMostSteps || depth_ == kMostDepth;
    if (gave_up_) return std::nullopt;
    ++depth_;
    const Known value = evaluate(expr, frame);
    --depth_;
    return value;
  }

  std::vector<bool> inputs_used() const {
    std::vector<bool> used(inputs_.size());
    for (std::size_t i = 0; i < used.size(); ++i) used[i] = gave_up_ || input_values_[i].is_visited;
    return used;
  }

 private:
  Known evaluate(const Expr& expr, Frame& frame) {
    const std::span<const Expr> operands = expr.operands;
    if (expr.kind == ExprKind::kConstant) return expr.number;
    if (expr.kind == ExprKind::kInput) return input(expr.index);
    if (expr.kind == ExprKind::kLocal) return local(expr.index, frame);
    if (expr.kind == ExprKind::kCall) {
      const Function& function = dependence_.rule_.functions[expr.index];
      Frame callee{std::vector<Slot>(function.slots), &dependence_.functions_[expr.index], operands,
                   &frame};
      return visit(function.result, callee);
    }
    if (operands.empty()) return std::nullopt;
    const Known first = visit(operands.front(), frame);
    if (!first) return visit_all(operands.subspan(1), frame);
    if (expr.kind == ExprKind::kOperation) {
      const Known second = operands.size() > 1 ? visit(operands[1], frame) : 0.0;
      return second ? Known(reference::apply(expr.op, *first, *second)) : std::nullopt;
    }
    if (expr.kind == ExprKind::kAnd) return *first != 0 ? visit(operands[1], frame) : 0.0;
    if (expr.kind == ExprKind::kOr) return *first != 0 ? 1.0 : visit(operands[1], frame);
    if (expr.kind == ExprKind::kIf) return visit(operands[*first != 0 ? 1 : 2], frame);
    if (expr.kind == ExprKind::kIn) return membership(*first, operands[1], frame);
    for (std::size_t arm = 0; arm < expr.arms.size(); ++arm) {
      const auto holds = [&](const Interval& pattern) { return pattern.contains(*first); };
      if (std::ranges::any_of(expr.arms[arm], holds)) return visit(operands[1 + arm], frame);
    }
    return visit_all(operands.subspan(1), frame);
  }

  Known visit_all(std::span<const Expr> exprs, Frame& frame) {
    for (const Expr& expr : exprs) visit(expr, frame);
    return std::nullopt;
  }

  Known membership(double wanted, const Expr& among, Frame& frame) {
    if (among.kind != ExprKind::kList && among.kind != ExprKind::kRange)
      return visit_all({&among, 1}, frame);
    std::vector<double> values;
    for (const Expr& element : among.operands) {
      if (const Known value = visit(element, frame)) values.push_back(*value);
    }
    if (values.size() < among.operands.size()) return std::nullopt;
    const bool holds = among.kind == ExprKind::kRange
                           ? Interval{values[0], values[1]}.contains(wanted)
                           : std::ranges::count(values, wanted) > 0;
    return holds ? 1 : 0;
  }

  Known input(std::size_t index) {
    Slot& slot = input_values_[index];
    const Input& declared = dependence_.rule_.inputs[index];
    if (std::exchange(slot.is_visited, true)) return slot.value;
    const std::optional<InputValue>& given = inputs_[index];
    if (!given) {
      if (declared.default_value) slot.value = default_of(*declared.default_value);
    } else if (!declared.is_list()) {
      slot.value = given->scalar;
    } else if (std::ranges::count(given->cells, kLeftOut) > 0) {
      visit_defaults(declared.fields);
    }
    return slot.value;
  }

  Known default_of(const Formula& formula) {
    Frame own{std::vector<Slot>(formula.slots)};
    return visit(formula.value, own);
  }

  void visit_defaults(std::span<const Field> fields) {
    for (const Field& field : fields) {
      if (field.default_formula) default_of(*field.default_formula);
      visit_defaults(field.fields);
    }
  }

  Known local(std::size_t index, Frame& frame) {
    if (index >= frame.slots.size()) return std::nullopt;  // the element of a formula's own `sum`
    Slot& slot = frame.slots[index];
    if (std::exchange(slot.is_visited, true)) return slot.value;
    const bool is_argument = index < frame.arguments.size();
    Known value = is_argument ? visit(frame.arguments[index], *frame.caller) : std::nullopt;
    if (frame.definitions == nullptr) return value;
    for (const auto& [statement, guards] : (*frame.definitions)[index]) {
      if (statement->kind == StatementKind::kAssign && !may_run(guards, frame)) continue;
      const Known set = visit(statement->value, frame);
      value = statement->kind == StatementKind::kDeclare ? set : std::nullopt;
    }
    return slot.value = value;
  }

  bool may_run(std::span<const Guard> guards, Frame& frame) {
    return std::ranges::all_of(guards, [&](const Guard& guard) {
      const Known holds = visit(guard.statement->value, frame);
      return !holds || (*holds != 0) != guard.is_else;
    });
  }

  const Dependence& dependence_;
  const Inputs& inputs_;
  std::vector<Slot> input_values_;
  std::size_t steps_ = 0;
  std::size_t depth_ = 0;
  bool gave_up_ = false;
};

Dependence::Dependence(const Rule& rule, std::size_t output) : rule_(rule), top_level_(rule.slots) {
  std::vector<Guard> guards;
  gather(rule.body, guards, top_level_);
  functions_.reserve(rule.functions.size());
  for (const Function& function : rule.functions)
    gather(function.body, guards, functions_.emplace_back(function.slots));
  output_ = &*std::ranges::find_if(rule.body, [&](const Statement& statement) {
    return statement.kind == StatementKind::kOutput && statement.index == output;
  });
}

void Dependence::gather(const std::vector<Statement>& block, std::vector<Guard>& guards,
                        Definitions& found) {
  for (const Statement& statement : block) {
    if (statement.kind == StatementKind::kDeclare || statement.kind == StatementKind::kAssign ||
        statement.kind == StatementKind::kFor) {
      found[statement.index].push_back({&statement, guards});
    }
    guards.push_back({&statement});
    gather(statement.body, guards, found);
    guards.back().is_else = true;
    gather(statement.otherwise, guards, found);
    guards.pop_back();
  }
}

std::vector<bool> Dependence::inputs_used(const Inputs& inputs, bool of_formula) const {
  Slice slice(*this, inputs);
  Slice::Frame frame{std::vector<Slice::Slot>(rule_.slots), &top_level_};
  if (const std::optional<Formula>& formula = rule_.outputs[output_->index].formula;
      of_formula && formula) {
    slice.visit(formula->value, frame);
  } else {
    slice.visit(output_->value, frame);
    if (output_->given) slice.visit(*output_->given, frame);
  }
  return slice.inputs_used();
}

}  // namespace truehit::fitting
