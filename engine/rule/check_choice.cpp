// Expressions that compare a value or pick a branch: ==, in, if and match.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "engine/rule/checker.h"
#include "engine/rule/compile_error.h"
#include "engine/text/suggest.h"

namespace truehit::rule {
namespace {

void check_comparable(const Type& a, const Type& b, Position at) {
  if (a.is_numeric() ? b.is_numeric() : a.kind == b.kind) return;
  throw CompileError(at, "cannot compare {} with {}.", described(a), described(b));
}

// A value of the int or real `type` that no arm takes, if there is one.
std::optional<double> uncovered_value(const ScalarType& type, std::span<const Patterns> arms) {
  const bool whole = type.kind == ScalarType::Kind::kInt;
  std::vector<Interval> covered;
  for (const Patterns& patterns : arms) {
    for (const Interval& range : patterns) {
      covered.push_back(whole ? Interval{std::ceil(range.low), std::floor(range.high)} : range);
    }
  }
  std::ranges::sort(covered, {}, &Interval::low);

  // Goes upwards. `next` is the lowest value not yet known to be covered, and `last` the highest
  // that is. A gap is named by a value that is easy to read.
  double next = type.bounds.low;
  std::optional<double> last;
  double gap_end = type.bounds.high;
  for (const Interval& range : covered) {
    if (range.high < next) continue;
    if (range.low > next) {
      gap_end = std::min(gap_end, range.low);
      break;
    }
    if (range.high >= type.bounds.high) return std::nullopt;
    last = range.high;
    next = whole ? range.high + 1 : std::nextafter(range.high, Interval{}.high);
  }
  if (std::isinf(next)) return gap_end - 1;
  if (whole || !last) return next;
  return std::isinf(gap_end) ? *last + 1 : (*last + gap_end) / 2;
}

}  // namespace

Type Checker::equality(Expr& expr) {
  const Type left = expression(expr.operands[0]);
  const Type right = expression(expr.operands[1]);
  if (!left.is_scalar() || !right.is_scalar()) {
    std::string_view hint = "Compare a field, as in `a.id == b.id`.";
    if (left.is_list() || right.is_list()) {
      hint = left.kind == right.kind
                 ? "Compare their elements, as in all(xs[i] == ys[i] for i in 1..len(xs))."
                 : "To look for a value, write `6 in xs`. To count it, sum(x == 6 for x in xs).";
    }
    throw CompileError(expr.at, "cannot compare {} with {}.", described(left), described(right))
        .with_hint(hint);
  }
  check_comparable(left, right, expr.at);
  compare(expr.operands[0], right);
  compare(expr.operands[1], left);
  return {.kind = ValueKind::kBool};
}

Type Checker::membership(Expr& expr) {
  const Type value = scalar(expr.operands[0]);
  Expr& list = expr.operands[1];
  const Type type = expression(list);
  if (!type.is_list()) {
    throw CompileError(list.at, "`in` needs a list such as [1, 2] or a range, but this is {}.",
                       described(type))
        .with_hint(list_advice(list));
  }
  const Type element = element_type(type);
  if (element.kind == ValueKind::kRecord) {
    throw CompileError(list.at,
                       "to search a list of records, write any(x.field == 1 for x in LIST).");
  }
  if (element.is_list()) {
    throw CompileError(list.at, "to search a list of lists, write any(1 in xs for xs in LIST).");
  }
  if (!type.empty) check_comparable(value, element, expr.at);
  if (list.kind == ExprKind::kList) {
    for (const Expr& written : list.operands) compare(written, value);
  }
  // A list that is spelt out may be a set of switches, which its author edits by hand.
  if (!type.spelt_out && !type.empty) compare(expr.operands[0], element);
  return {.kind = ValueKind::kBool};
}

Type Checker::match(Expr& expr) {
  const Type subject = scalar(expr.operands[0]);
  for (const Literal& pattern : resolved_.patterns[std::exchange(expr.index, 0)]) {
    count_steps(1, pattern.at);
    check_comparable(subject, {.kind = pattern.type}, pattern.at);
    if (pattern.type == ValueKind::kChoice) {
      compare(pattern.at, static_cast<Symbol>(pattern.values.low), subject);
    }
  }
  if (expr.arms.back() != Patterns(1)) check_coverage(expr, subject);
  return branches(expr);
}

// The type of whichever of the operands after the first is chosen.
Type Checker::branches(Expr& expr) {
  std::vector<Type> types;
  std::size_t fullest = 0;
  for (Expr& branch : std::span(expr.operands).subspan(1)) {
    types.push_back(expression(branch));
    if (gives_way(types[fullest], types.back())) fullest = types.size() - 1;
    if (can_join(types[fullest], types.back())) continue;
    if (described(types[fullest]) == described(types.back())) {
      throw CompileError(branch.at, "this branch's records have other fields than the first's.");
    }
    throw CompileError(branch.at, "this branch gives {}, but {} gives {}.", described(types.back()),
                       fullest == 0 ? "the first" : "an earlier one", described(types[fullest]))
        .with_hint(types[fullest].is_list() && types.back().is_numeric() &&
                           expr.kind == ExprKind::kIf
                       ? "A range after `else` needs parentheses."
                       : "");
  }
  return join(types);
}

// Refuses a match with a gap that can be proved. Any other gap is a fault of its trial.
void Checker::check_coverage(const Expr& match, const Type& subject) const {
  const auto refuse = [&](const std::string& value) {
    // A misspelt pattern leaves a gap too, and is the better thing to report.
    if (subject.origin == Origin::kInput) {
      for (const Patterns& patterns : match.arms) {
        for (const Interval& pattern : patterns) {
          const auto symbol = static_cast<Symbol>(pattern.low);
          if (std::ranges::binary_search(subject.choices, symbol)) continue;
          throw not_among(match.at, symbol, subject.choices);
        }
      }
    }
    throw CompileError(match.at, "this match has no arm for {}.", value)
        .with_hint("Add one, or `else => ...`.");
  };
  if (subject.kind == ValueKind::kChoice) {
    std::set<double> covered;
    for (const Patterns& patterns : match.arms) {
      for (const Interval& pattern : patterns) covered.insert(pattern.low);
    }
    for (const Symbol choice : subject.choices) {
      if (!covered.contains(choice)) refuse(fmt::format("\"{}\"", rule_.symbols[choice]));
    }
  } else if (subject.kind == ValueKind::kBool) {
    const auto gap = uncovered_value({ScalarType::Kind::kInt, {0, 1}}, match.arms);
    if (gap) refuse(*gap == 0 ? "`false`" : "`true`");
  } else if (const ExprKind read = match.operands[0].kind;
             read == ExprKind::kInput || read == ExprKind::kField) {
    const auto gap = uncovered_value(*subject.declared, match.arms);
    if (gap) refuse(fmt::format("{}", *gap));
  }
}

void Checker::compare(const Expr& side, const Type& against) {
  if (side.kind != ExprKind::kConstant || side.type != ValueKind::kChoice) return;
  compare(side.at, static_cast<Symbol>(side.number), against);
}

// A comparison is judged at the end, since a later pass or call may make it possible.
void Checker::compare(Position at, Symbol symbol, const Type& against) {
  Comparison& seen =
      comparisons_.try_emplace({at.source, at.offset}, Comparison{at, symbol}).first->second;
  seen.possible = seen.possible || std::ranges::binary_search(against.choices, symbol);
  if (seen.possible) return;
  count_steps((seen.against.choices.size() + against.choices.size()) / 8, at);
  seen.against = join(std::array{std::move(seen.against), against});
}

void Checker::check_comparisons() const {
  for (const auto& [position, seen] : comparisons_) {
    if (seen.possible || seen.against.origin == Origin::kArgument) continue;
    // `let mode = "easy"` is a switch that its author flips by hand.
    if (seen.against.origin == Origin::kWritten && seen.against.choices.size() == 1) continue;
    throw not_among(seen.at, seen.symbol, seen.against.choices);
  }
}

CompileError Checker::not_among(Position at, Symbol symbol,
                                const std::vector<Symbol>& choices) const {
  const std::string& name = rule_.symbols[symbol];
  return CompileError(at, "\"{}\" is not one of the possible choices.", name)
      .with_hint(spelling_hint(name, choice_names(rule_, choices)));
}

}  // namespace truehit::rule
