#include "engine/methods/reference/needs.h"

#include <utility>

#include "engine/methods/reference/bounds.h"

namespace truehit::reference {
namespace {

// A chain of values that loops carry backwards takes a sweep for each link.
constexpr int kMostSweeps = 32;

class Slicer {
 public:
  Slicer(const Rule& rule, const Risks& risks) : rule_(rule), risks_(risks), read_(rule.slots) {}

  Needless needless(std::optional<std::size_t> only_output) {
    for (const FormulaPoint& point : rule_.formula_points) {
      if (only_output.value_or(point.output) == point.output || risks_.formulas[point.output]) {
        need(rule_.outputs[point.output].formula->value);
      } else {
        found_.formulas.insert(point.output);
      }
    }
    for (int i = 0; i < kMostSweeps; ++i) {
      found_.statements.clear();
      found_.passes.clear();
      has_grown_ = false;
      sweep(rule_.body);
      if (!has_grown_) return std::move(found_);
    }
    return {};
  }

 private:
  void need(const Expr& expr) {
    if (expr.kind == ExprKind::kLocal && !read_[expr.index]) read_[expr.index] = has_grown_ = true;
    for (const Expr& operand : expr.operands) need(operand);
  }

  // Returns whether any of the block is needed.
  bool sweep(const std::vector<Statement>& block) {
    bool any = false;
    for (std::size_t i = block.size(); i-- > 0;) {
      const Statement& statement = block[i];
      if (!is_drawless(statement)) continue;
      const bool for_body = sweep(statement.body);
      const bool for_otherwise = sweep(statement.otherwise);
      const bool assigns =
          statement.kind == StatementKind::kDeclare || statement.kind == StatementKind::kAssign;
      if (for_body || for_otherwise || (assigns && read_[statement.index]) ||
          risks_.statements.contains(&statement)) {
        any = true;
        need(statement.value);
        if (statement.kind == StatementKind::kFor && !for_body) found_.passes.insert(&statement);
      } else {
        found_.statements.insert(&statement);
      }
    }
    return any;
  }

  const Rule& rule_;
  const Risks& risks_;
  std::vector<bool> read_;  // for each top-level slot, whether anything needed reads it
  bool has_grown_ = false;
  Needless found_;
};

}  // namespace

Needless find_needless(const Rule& rule, const Inputs& inputs,
                       std::optional<std::size_t> only_output,
                       std::vector<std::uint32_t>* inputs_read) {
  const std::optional<Risks> risks = find_risks(rule, inputs, inputs_read);
  return risks ? Slicer(rule, *risks).needless(only_output) : Needless{};
}

}  // namespace truehit::reference
