#include "engine/methods/exact/blame.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <vector>

#include "engine/text/strings.h"

namespace truehit::exact {
namespace {

// The values of a table that have one name, as the elements of a list do.
struct Culprit {
  std::string name;
  const Statement* statement = nullptr;  // the `let` or assignment that gives the name, if any
  bool is_face_count = false;
  std::vector<TableValue> values;
  double bits = 0;
};

bool lies_within(Position inner, Position outer) {
  return outer.source == inner.source && outer.offset <= inner.offset &&
         inner.offset + inner.length <= outer.offset + outer.length;
}

// Whether what is computed at this place is the expression's value, an element or a partial sum of
// it, and not just an operand on the way.
bool gives_value_of(const Expr& expr, Position at) {
  if (lies_within(expr.at, at)) return true;
  if (expr.kind == ExprKind::kOperation || expr.kind == ExprKind::kDraw ||
      expr.kind == ExprKind::kListCall || expr.kind == ExprKind::kCall || expr.operands.empty()) {
    return false;
  }
  // The first operand of the others is a condition, or the list that is gone through.
  const std::size_t first = expr.kind == ExprKind::kList ? 0 : 1;
  return std::any_of(expr.operands.begin() + static_cast<std::ptrdiff_t>(first),
                     expr.operands.end(),
                     [&](const Expr& operand) { return gives_value_of(operand, at); });
}

// Whether what is computed at this place reads a variable.
bool reads_slot(const Expr& expr, Position at, std::uint32_t slot) {
  if (expr.kind == ExprKind::kLocal) return expr.index == slot && lies_within(expr.at, at);
  return std::ranges::any_of(expr.operands,
                             [&](const Expr& operand) { return reads_slot(operand, at, slot); });
}

const Statement* statement_naming(const std::vector<Statement>& block, Position at) {
  for (const Statement& statement : block) {
    if (!holds(statement, at)) continue;
    if (statement.kind == StatementKind::kDeclare || statement.kind == StatementKind::kAssign) {
      if (lies_within(statement.at, at) || gives_value_of(statement.value, at) ||
          reads_slot(statement.value, at, statement.index))
        return &statement;
    }
    if (const Statement* found = statement_naming(statement.body, at)) return found;
    if (const Statement* found = statement_naming(statement.otherwise, at)) return found;
  }
  return nullptr;
}

const Statement* statement_naming(const Rule& rule, Position at) {
  for (const Function& function : rule.functions) {
    if (const Statement* found = statement_naming(function.body, at)) return found;
  }
  return statement_naming(rule.body, at);
}

// The join of two branches has no place, so it takes that of an arm, or else of its condition.
const Instruction* nearest_with_place(const Program& program, ValueId id) {
  for (int hops = 0; hops < 32 && id < program.code.size(); ++hops) {
    const Instruction& instruction = program[id];
    if (instruction.code == Code::kLoop || instruction.code == Code::kEndLoop) break;
    if (instruction.at.length > 0) return &instruction;
    const auto [a, b, c] = instruction.operands;
    id = !program.is_constant(b) ? b : !program.is_constant(c) ? c : a;
  }
  return nullptr;
}

// The largest first.
std::vector<Culprit> find_culprits(const Program& program, std::span<const TableValue> table) {
  std::vector<Culprit> culprits;
  // The elements of a list share a place, which is then looked for in the rule only once.
  std::map<std::array<std::uint32_t, 3>, const Statement*> statements;
  for (const TableValue& value : table) {
    const Instruction* instruction = nearest_with_place(program, value.id);
    if (instruction == nullptr || value.count < 2) continue;
    const Position at = instruction->at;
    const auto [entry, is_new] = statements.try_emplace({at.source, at.offset, at.length});
    if (is_new) entry->second = statement_naming(*program.rule, at);
    const Statement* statement = entry->second;
    const std::string name =
        backticked(statement ? statement->text
                             : program.rule->sources[at.source].text.substr(at.offset, at.length));
    auto culprit = std::ranges::find(culprits, name, &Culprit::name);
    if (culprit == culprits.end()) culprit = culprits.insert(culprit, {name, statement});
    culprit->is_face_count = culprit->is_face_count || is_face_count(instruction->code);
    culprit->values.push_back(value);
    culprit->bits += std::log2(static_cast<double>(value.count));
  }
  std::ranges::stable_sort(culprits, std::greater{}, &Culprit::bits);
  return culprits;
}

std::string with_counts(const Culprit& culprit, bool is_first) {
  constexpr std::size_t kMostCounts = 4;
  const auto count = [](const TableValue& value) {
    return fmt::format("{}{}", value.count, value.is_sampled ? "+" : "");
  };
  if (culprit.values.size() > kMostCounts) {
    return fmt::format("{} ({} terms, with up to {} values each)", culprit.name,
                       culprit.values.size(),
                       count(std::ranges::max(culprit.values, {}, &TableValue::count)));
  }
  std::vector<std::string> counts(culprit.values.size());
  std::ranges::transform(culprit.values, counts.begin(), count);
  return fmt::format("{} ({}{})", culprit.name, fmt::join(counts, " × "),
                     is_first ? " values" : "");
}

bool is_counter(const Culprit& culprit) {
  if (!culprit.statement || culprit.statement->kind != StatementKind::kAssign) return false;
  const Expr& value = culprit.statement->value;
  const Expr& element = value.kind == ExprKind::kReplace ? value.operands[2] : value;
  return element.kind == ExprKind::kOperation && element.op == Operator::kAdd;
}

// A culprit that names no list is a term or a partial sum of one, such as `xs[i] > 3`.
std::string list_of(const Culprit& culprit) {
  const bool is_list = culprit.statement && culprit.statement->value.type == ValueKind::kList;
  return is_list ? culprit.name : "the list behind " + culprit.name;
}

// Empty if nothing in particular suggests itself.
std::string remedy_for(const Culprit& culprit) {
  const auto some = [&](const auto& test) { return std::ranges::any_of(culprit.values, test); };
  const bool is_assigned = culprit.statement && culprit.statement->kind == StatementKind::kAssign;
  if (culprit.is_face_count) return "give " + culprit.name + " fewer dice or faces";
  if (!is_assigned && culprit.values.size() >= 4) {
    return "shorten " + list_of(culprit) + ", or read it only in ways that ignore its order";
  }
  if (some(std::not_fn(&TableValue::is_whole))) return "round " + culprit.name;
  if (is_assigned && some(std::mem_fn(&TableValue::goes_negative))) {
    return "stop " + culprit.name + " at 0 with `max` if less does not matter";
  }
  if (is_counter(culprit) && some([](const TableValue& value) { return value.count > 2; })) {
    return "cap " + culprit.name +
           " with `min`, or make it a bool if only \"at least one\" matters";
  }
  return culprit.values.size() > 8 ? "shorten " + list_of(culprit) : "";
}

}  // namespace

// A statement's own place leaves out its blocks.
bool holds(const Statement& statement, Position at) {
  const auto inner_holds = [&](const Statement& inner) { return holds(inner, at); };
  return lies_within(at, statement.at) || std::ranges::any_of(statement.body, inner_holds) ||
         std::ranges::any_of(statement.otherwise, inner_holds);
}

Blame blame_values(const Program& program, std::span<const TableValue> table) {
  constexpr std::size_t kMostNamed = 5;
  const std::vector<Culprit> culprits = find_culprits(program, table);
  if (culprits.empty()) return {};
  Blame blame;
  std::vector<std::string> parts;
  for (const Culprit& culprit : std::span(culprits).first(std::min(culprits.size(), kMostNamed))) {
    parts.push_back(with_counts(culprit, parts.empty()));
    if (blame.remedy.empty()) blame.remedy = remedy_for(culprit);
  }
  if (culprits.size() > kMostNamed) parts.emplace_back("others");
  blame.product = fmt::format("{}", fmt::join(parts, " × "));
  if (blame.remedy.empty())
    blame.remedy = culprits.size() == 1 ? "give it fewer values" : "give them fewer values";
  return blame;
}

}  // namespace truehit::exact
