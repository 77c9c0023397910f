// The methods are held against each other on generated rules, so those must use the whole language.
#include <map>
#include <set>
#include <string>

#include "engine/methods/reference/reference.h"
#include "engine/rule/list_faults.h"
#include "tests/support/catch.h"
#include "tests/support/rule_generator.h"
#include "tests/support/rule_text.h"

namespace truehit::test {
namespace {

constexpr int kListFaults = static_cast<int>(ListFault::kTooManyCards) + 1;

// The number of places at which each form is used.
struct Forms {
  void add(const Expr& expr) {
    ++kinds[expr.kind];
    if (expr.kind == ExprKind::kListCall) ++calls[{expr.list_function, expr.operands.size()}];
    if (is_generator(expr.kind) && expr.operands.size() == 3) ++filtered[expr.kind];
    if (expr.type == ValueKind::kList) ++giving_lists[expr.kind];
    for (const Expr& operand : expr.operands) add(operand);
  }

  void add(const std::vector<Statement>& block) {
    for (const Statement& statement : block) {
      if (statement.kind == StatementKind::kWhile && statement.index == kNoLimit) ++unlimited_loops;
      add(statement.value);
      add(statement.body);
      add(statement.otherwise);
    }
  }

  std::map<ExprKind, int> kinds;
  std::map<ExprKind, int> filtered;
  std::map<ExprKind, int> giving_lists;
  std::map<std::pair<ListFunction, std::size_t>, int> calls;  // by their number of operands
  int unlimited_loops = 0;
};

// Adds the list fault that a trial of the rule meets, if any does.
void add_fault_met(const Rule& rule, std::set<ListFault>& met) {
  const std::atomic<bool> stop = false;
  try {
    make_reference_sampler(rule, generated_inputs(rule))->roll({}, {0, 20}, stop);
  } catch (const TrialError& error) {
    for (int i = 0; i < kListFaults; ++i) {
      const auto fault = static_cast<ListFault>(i);
      for (const double a : {-1, 0, 1, 2, 3}) {
        for (const double b : {0, 1, 2, 3}) {
          const TrialError known = list_error(rule, {}, fault, a, b);
          if (known.diagnostics()[0].message == error.diagnostics()[0].message) met.insert(fault);
        }
      }
    }
  }
}

}  // namespace

// The solver's tests and the sampler's use at least these seeds.
TEST_CASE("generated rules use every form, and meet every fault of a list", "[long]") {
  const bool enumerable = GENERATE(false, true);
  Forms forms;
  std::set<ListFault> faults;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    const int statements = enumerable ? 2 + static_cast<int>(seed % 10) : RuleShape{}.statements;
    const Rule rule =
        rule_from(generate_rule(seed, {.enumerable = enumerable, .statements = statements}));
    forms.add(rule.body);
    add_fault_met(rule, faults);
  }
  CHECK(faults.size() == kListFaults);
  CHECK(forms.unlimited_loops > 0);
  for (int i = 0; i <= static_cast<int>(ExprKind::kMax); ++i) {
    CAPTURE(enumerable, i);
    const auto kind = static_cast<ExprKind>(i);
    CHECK(forms.kinds[kind] > 0);
    if (is_generator(kind)) CHECK(forms.filtered[kind] > 0);
  }
  for (const ExprKind kind : {ExprKind::kInput, ExprKind::kField, ExprKind::kElement, ExprKind::kIf,
                              ExprKind::kMatch, ExprKind::kCall}) {
    CHECK(forms.giving_lists[kind] > 0);
  }
  for (const ListFunction function : kAllListFunctions) {
    CAPTURE(enumerable, traits(function).name);
    CHECK(forms.calls[{function, traits(function).least_arity}] > 0);
    CHECK(forms.calls[{function, traits(function).arity}] > 0);
  }
}

}  // namespace truehit::test
