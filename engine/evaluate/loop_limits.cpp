#include "engine/evaluate/loop_limits.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "engine/methods/exact/slice/analysis.h"
#include "engine/rule/faults.h"
#include "engine/rule/limits.h"
#include "engine/stats/binomial.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

const Statement* while_at(const std::vector<Statement>& block, Position at) {
  for (const Statement& statement : block) {
    if (statement.kind == StatementKind::kWhile && statement.at.source == at.source &&
        statement.at.offset == at.offset) {
      return &statement;
    }
    if (const Statement* found = while_at(statement.body, at)) return found;
    if (const Statement* found = while_at(statement.otherwise, at)) return found;
  }
  return nullptr;
}

// Null for the loop of a `for`, a `sum` or an `any`.
const Statement* statement_of(const Program& program, const Loop& loop) {
  const Position at = program[loop.begin].at;
  for (const Function& function : program.rule->functions) {
    if (const Statement* found = while_at(function.body, at)) return found;
  }
  return while_at(program.rule->body, at);
}

using Slots = std::set<std::uint32_t>;

bool reads_any(const Expr& expr, const Slots& slots) {
  const auto reads = [&](const Expr& operand) { return reads_any(operand, slots); };
  return (expr.kind == ExprKind::kLocal && slots.contains(expr.index)) ||
         std::ranges::any_of(expr.operands, reads);
}

void add_assigned(const Statement& statement, Slots& slots) {
  if (statement.kind == StatementKind::kAssign) slots.insert(statement.index);
  for (const Statement& inner : statement.body) add_assigned(inner, slots);
  for (const Statement& inner : statement.otherwise) add_assigned(inner, slots);
}

// Whether every pass has the same chance of being the last, whatever the earlier ones did. The
// program cannot tell, since it folds away a test that cannot fail within the present limit.
bool is_memoryless(const Statement& loop) {
  Slots remembering;
  add_assigned(loop, remembering);
  for (const Statement& statement : loop.body) {
    if (statement.kind != StatementKind::kDeclare && statement.kind != StatementKind::kAssign) {
      add_assigned(statement, remembering);
    } else if (reads_any(statement.value, remembering)) {
      remembering.insert(statement.index);
    } else {
      remembering.erase(statement.index);
    }
  }
  return !reads_any(loop.value, remembering);
}

// If each pass goes on with the chance r, then at most r^limit is cut off. So k times the limit
// still cuts off the kth power of the share, or more.
bool outlasts_any_limit(const CutOff& cut_off, const Loop& loop) {
  const double share =
      cut_off.chance ? *cut_off.chance : binomial_interval(cut_off.count, cut_off.trials, 1e-6).low;
  return std::pow(share, static_cast<double>(kMaxLoopLimit) / loop.limit) > kHarmlessCutOff;
}

struct Culprit {
  const Loop* loop;
  const Statement* statement;
};

// The cut-offs of all loops add up to the case's or more, so some loop has an even share of them.
std::vector<Culprit> culprits_of(const Program& program, const CutOff& cut_off,
                                 std::span<const double> suspects) {
  const exact::Analysis analysis(program);
  const double least = std::min(kHarmlessCutOff, cut_off.chance.value_or(0)) /
                       static_cast<double>(2 * program.loops.size());
  std::vector<Culprit> culprits;
  for (std::size_t index = 0; index < program.loops.size(); ++index) {
    const Loop& loop = program.loops[index];
    if (loop.limit == kNoLimit || !analysis.loops[index].can_cut) continue;
    if (!suspects.empty() && suspects[index] <= least) continue;
    const Statement* statement = statement_of(program, loop);
    if (statement != nullptr && std::ranges::count(culprits, statement, &Culprit::statement) == 0) {
      culprits.push_back({&loop, statement});
    }
  }
  return culprits;
}

std::string advice_for(const Program& program, const Culprit& culprit, const CutOff& cut_off) {
  const auto [loop, statement] = culprit;
  const Place place = place_of(*program.rule, statement->at);
  std::string where = fmt::format("line {} of {}", place.line, place.file);
  if (program.rule->sources[statement->at.source].built_in) where += ", in a copy of that rule";
  const bool is_endless = is_memoryless(*statement) && loop->again == kTrue;
  if (is_endless) return "let the loop end at " + where + ", since no limit is high enough";
  if (statement->index == kMaxLoopLimit) {
    return "make the loop end sooner at " + where + ", since its limit is the highest allowed";
  }
  if (program.loops.size() == 1 && is_memoryless(*statement) &&
      outlasts_any_limit(cut_off, *loop)) {
    return "make the loop end sooner at " + where + ", since no limit is high enough";
  }
  const bool none_ends = cut_off.share() == 1;
  return fmt::format("raise the limit of {} at {}{}", count_text(statement->index), where,
                     none_ends ? ", if that loop can end at all" : "");
}

}  // namespace

bool follows_a_loop(const Program& program, const ProgramOutput& output) {
  // `n > 200` is folded to false if a limit of 100 bounds n, and then shows no trace of the loop.
  if (program.is_constant(output.value)) return true;
  std::vector<bool> follows(program.code.size());
  const auto is_marked = [&](ValueId operand) -> bool { return follows[operand]; };
  for (ValueId id = 0; id < program.code.size(); ++id) {
    follows[id] =
        program[id].code == Code::kResult || std::ranges::any_of(program[id].operands, is_marked);
  }
  return follows[output.value] || follows[output.given];
}

std::string advise_on_cut_off(const Program& program, const CutOff& cut_off,
                              std::span<const double> suspects) {
  constexpr std::size_t kMostNamed = 3;
  const std::vector<Culprit> culprits = culprits_of(program, cut_off, suspects);
  std::vector<std::string> parts;
  for (const Culprit& culprit : culprits) {
    if (parts.size() == kMostNamed) {
      parts.push_back("see to " + counted(culprits.size() - kMostNamed, "more loop"));
      break;
    }
    parts.push_back(advice_for(program, culprit, cut_off));
  }
  // Trials alone do not say which loop cut them off.
  return fmt::to_string(fmt::join(parts, suspects.empty() ? ", or " : ", and "));
}

}  // namespace truehit
