#include "engine/methods/exact/excess.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "engine/methods/exact/blame.h"
#include "engine/rule/faults.h"
#include "engine/text/strings.h"

namespace truehit::exact {
namespace {

// No budget is suggested for a case that needs more than a workstation has, or than an hour.
constexpr double kMostBytes = 64 * 1024 * kBytesPerMegabyte;
constexpr double kMostTicks = 3600 * kTicksPerSecond;

// The outermost `for` or `while` of a block that holds this place.
const Statement* loop_around(const std::vector<Statement>& block, Position at) {
  for (const Statement& statement : block) {
    if (statement.kind == StatementKind::kFor || statement.kind == StatementKind::kWhile) {
      if (holds(statement, at)) return &statement;
      continue;
    }
    if (const Statement* found = loop_around(statement.body, at)) return found;
    if (const Statement* found = loop_around(statement.otherwise, at)) return found;
  }
  return nullptr;
}

const Statement* loop_around(const Rule& rule, Position at) {
  for (const Function& function : rule.functions) {
    if (const Statement* found = loop_around(function.body, at)) return found;
  }
  return loop_around(rule.body, at);
}

// Lists the `var`s that a block changes and does not declare. Those in `known` are passed over.
void list_changed(const std::vector<Statement>& block, std::vector<std::uint32_t>& known,
                  std::vector<std::string>& names) {
  for (const Statement& statement : block) {
    const bool assigns = statement.kind == StatementKind::kAssign;
    if ((assigns || statement.kind == StatementKind::kDeclare) &&
        std::ranges::count(known, statement.index) == 0) {
      known.push_back(statement.index);
      if (assigns) names.push_back(backticked(statement.text));
    }
    list_changed(statement.body, known, names);
    list_changed(statement.otherwise, known, names);
  }
}

std::vector<std::string> carried_names(const Statement* loop) {
  constexpr std::size_t kMostNames = 6;
  std::vector<std::string> names;
  std::vector<std::uint32_t> known;
  if (loop != nullptr) list_changed(loop->body, known, names);
  if (names.size() > kMostNames) {
    names.resize(kMostNames);
    names.emplace_back("others");
  }
  return names;
}

bool is_same_operation(const Instruction& a, const Instruction& b) {
  return a.code == b.code && a.at.source == b.at.source && a.at.offset == b.at.offset &&
         a.at.length == b.at.length;
}

// The factor by which the need will still grow, if it has been multiplying at a steady rate with
// each pass of a loop, and nothing bounds the values. Otherwise 1: states that grow as a power of
// the passes, or that fill a range of whole numbers, may soon level off.
double growth_ahead(const Program& program, const OverBudget& excess,
                    const std::vector<PeakStep>& peaks) {
  if (peaks.empty()) return 1;
  const Instruction& largest = program[peaks.back().id];
  std::vector<double> needs;
  for (const PeakStep& peak : peaks) {
    if (is_same_operation(program[peak.id], largest)) needs.push_back(peak.bytes);
  }
  const std::size_t last = needs.size() - 1;
  if (needs.size() < 4) return 1;
  const double rate = needs[last] / needs[last - 1];
  if (rate < 1.5 || rate < 0.9 * needs[last - 2] / needs[last - 3]) return 1;

  // A loop of a known length is written out, so its later passes are later instructions.
  double passes = excess.passes_left;
  Range range = largest.range;
  for (ValueId id = peaks.back().id + 1; id < program.code.size(); ++id) {
    if (!is_same_operation(program[id], largest)) continue;
    ++passes;
    range = program[id].range;
  }
  return range.whole && range.high - range.low < 1e9 ? 1 : std::pow(rate, passes);
}

}  // namespace

Message explain_excess(const Program& program, const OverBudget& excess,
                       const std::vector<PeakStep>& peaks, Position goal) {
  const Rule& rule = *program.rule;
  // Nobody can change a built-in rule, and no likely budget would do.
  if (excess.foreseen && rule.sources.front().built_in) {
    return "the case's states multiply too fast for the time budget";
  }
  const Position step = excess.step.length > 0 ? excess.step : goal;
  const Statement* loop = loop_around(rule, excess.loop.length > 0 ? excess.loop : step);
  const std::vector<std::string> names = carried_names(loop);
  // In a loop, the step that happens to cross the budget says less than the loop does.
  const Place place = place_of(rule, names.empty() ? step : loop->at);
  const std::string budget = excess.is_memory ? "memory" : "time";
  const bool can_help = excess.needed * growth_ahead(program, excess, peaks) <=
                        (excess.is_memory ? kMostBytes : kMostTicks);

  Message text = fmt::format("line {} of {} has too many states", place.line, place.file);
  Blame blame = excess.table ? blame_values(program, *excess.table) : Blame{};
  if (blame.product.empty()) {
    blame.product = fmt::format("{}", fmt::join(names, ", "));
    blame.remedy = names.empty()       ? "give its values fewer outcomes"
                   : names.size() == 1 ? "round or cap it"
                                       : "round, cap or drop some of them";
  }
  if (!blame.product.empty()) text += " of " + blame.product;
  const std::string& remedy = blame.remedy;
  if (!can_help) return text + " for any " + budget + " budget: " + remedy;
  return text + " for the " + budget + " budget: " + remedy + ", or try a larger " +
         setting(excess.is_memory ? "exact-memory" : "exact-budget");
}

}  // namespace truehit::exact
