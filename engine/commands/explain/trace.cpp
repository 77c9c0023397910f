// Follows single trials of the reference sampler, for `explain`.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "engine/commands/explain/explain.h"
#include "engine/methods/reference/arithmetic.h"
#include "engine/methods/reference/reference.h"
#include "engine/rule/faults.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

constexpr std::uint64_t kObservedTrials = 20'000;
constexpr std::uint64_t kObservedOperations = 5'000'000;  // past these, no further trial starts
constexpr std::size_t kMostTraceSteps = 1000;
constexpr std::size_t kMostInnerValues = 6;
constexpr double kRoundingError = 16 * std::numeric_limits<double>::epsilon();

// The nearest value at which a rounding's result changes.
std::optional<double> nearest_step(Operator op, double argument) {
  const std::optional<double> offset = traits(op).step_offset;
  if (!offset) return std::nullopt;
  return std::round(argument - *offset) + *offset;
}

// As in floor(x + 1e-9).
bool is_nudged(const Expr& argument) {
  if (argument.kind != ExprKind::kOperation) return false;
  if (argument.op != Operator::kAdd && argument.op != Operator::kSubtract) return false;
  return std::ranges::any_of(argument.operands, [](const Expr& term) {
    return term.kind == ExprKind::kConstant && term.number != 0 && std::abs(term.number) <= 1e-6;
  });
}

ScalarValue typed_value(const Rule& rule, ValueKind type, double value) {
  if (type == ValueKind::kBool) return value != 0;
  if (type == ValueKind::kChoice) return rule.symbols[static_cast<Symbol>(value)];
  return value + 0.0;
}

class Tracer final : public WalkObserver {
 public:
  Tracer(const Rule& rule, std::size_t traced, const Control& control)
      : rule_(rule), traced_(traced), control_(control) {}

  bool begin_trial() override {
    control_.throw_if_stopped();
    tracing_ = seen_.trials < traced_;
    if (!tracing_ && (seen_.trials >= kObservedTrials || operations_ > kObservedOperations)) {
      return false;
    }
    if (tracing_) seen_.traces.emplace_back();
    ++seen_.trials;
    return true;
  }

  void rolled(double /*result*/) override { ++operations_; }

  void drew(const Expr& site, std::span<const Value> arguments, const Value& drawn) override {
    if (site.kind != ExprKind::kDraw) return;
    const double a = arguments.front().number();
    const double b = arguments.back().number();
    const double result = drawn.number();
    operations_ +=
        traits(site.draw).cost == DrawTraits::kManyRolls ? static_cast<std::uint64_t>(a) : 1;
    if (!tracing_) return;
    const std::string second = traits(site.draw).arity == 1 ? "" : ", " + number_text(b);
    trace(TraceStep::Kind::kDraw, site.at,
          fmt::format("{}({}{})", traits(site.draw).name, number_text(a), second), site, result);
  }

  void operated(const Expr& site, double argument) override {
    ++operations_;
    const std::optional<double> step = nearest_step(site.op, argument);
    if (!step || argument == *step) return;
    // Past 1e12 there are too few bits of fraction to tell a slip from a real difference.
    const double scale = std::clamp(std::abs(*step), 1.0, 1e12);
    if (std::abs(argument - *step) > kRoundingError * scale) return;
    const NearStep near{.argument = argument,
                        .result = reference::apply(site.op, argument, 0) + 0.0,
                        .step = *step,
                        .intended = reference::apply(site.op, *step, 0) + 0.0};
    if (near.matters() || !is_nudged(site.operands[0])) note(site, near);
  }

  void assigned(const Statement& statement, std::span<const std::size_t> /*path*/,
                const Value& given) override {
    ++operations_;
    if (!is_scalar(statement.value.type)) return;
    const double value = given.number();
    const bool is_output = statement.kind == StatementKind::kOutput;
    trace(is_output ? TraceStep::Kind::kOutput : TraceStep::Kind::kAssign, statement.at,
          is_output ? rule_.outputs[statement.index].name : statement.text, statement.value, value);
    if (statement.kind == StatementKind::kDeclare && !statement.value.random)
      note(statement, value);
  }

  void entered(const Expr& call) override {
    trace(TraceStep::Kind::kCall, call.at, rule_.functions[call.index].name, call, std::nullopt);
    calls_.push_back(call.index);
  }

  void returned(const Expr& call, const Value& result) override {
    calls_.pop_back();
    trace(TraceStep::Kind::kReturn, call.at, rule_.functions[call.index].name, call,
          result.number());
  }

  const TracedTrials& seen() const { return seen_; }

 private:
  // A source and an offset in it, which all the checker's copies of a function share.
  using SourceOffset = std::pair<std::uint32_t, std::uint32_t>;

  const std::string& place(Position at) {
    std::string& text = places_[{at.source, at.offset}];
    if (text.empty()) {
      const Source& source = rule_.sources[at.source];
      text = fmt::format("{}:{}", source.name, line_and_column(source.text, at.offset).line);
    }
    return text;
  }

  void trace(TraceStep::Kind kind, Position at, const std::string& name, const Expr& typed,
             std::optional<double> value) {
    if (!tracing_) return;
    Trace& trace = seen_.traces.back();
    if (trace.steps.size() >= kMostTraceSteps && kind != TraceStep::Kind::kOutput) {
      ++trace.omitted;
      return;
    }
    trace.steps.push_back({kind, calls_.size(), place(at), name});
    if (value && is_scalar(typed.type)) {
      trace.steps.back().value = typed_value(rule_, typed.type, *value);
    }
  }

  // A rounding keeps one example: one that changes the result, if any does.
  void note(const Expr& site, const NearStep& near) {
    const auto [entry, is_new] =
        near_sites_.try_emplace({site.at.source, site.at.offset}, seen_.near_steps.size());
    NearStep& kept = is_new ? seen_.near_steps.emplace_back() : seen_.near_steps[entry->second];
    if (is_new || (near.matters() && !kept.matters())) {
      kept = near;
      kept.place = place(site.at);
      kept.source = place_of(rule_, site.at).excerpt;
      kept.function = traits(site.op).name;
    }
    if (near.matters() != kept.matters()) return;
    if (std::exchange(kept.last_trial, seen_.trials) != seen_.trials) ++kept.trials;
  }

  void note(const Statement& declaration, double value) {
    const std::less<> before;
    const Statement* top = rule_.body.data();
    if (!before(&declaration, top) && before(&declaration, top + rule_.body.size())) return;
    const auto [entry, is_new] = inner_sites_.try_emplace(
        {declaration.at.source, declaration.at.offset}, seen_.inner_terms.size());
    if (is_new) {
      const std::string scope = calls_.empty() ? "" : rule_.functions[calls_.back()].name + ": ";
      seen_.inner_terms.push_back({scope + declaration.text});
    }
    InnerTerm& term = seen_.inner_terms[entry->second];
    const ScalarValue typed = typed_value(rule_, declaration.value.type, value);
    if (std::ranges::count(term.values, typed) > 0) return;
    term.has_more = term.values.size() == kMostInnerValues;
    if (!term.has_more) term.values.push_back(typed);
  }

  const Rule& rule_;
  std::size_t traced_;
  const Control& control_;
  bool tracing_ = false;
  std::uint64_t operations_ = 0;
  std::vector<std::uint32_t> calls_;
  std::map<SourceOffset, std::string> places_;
  std::map<SourceOffset, std::size_t> near_sites_;   // into TracedTrials::near_steps
  std::map<SourceOffset, std::size_t> inner_sites_;  // into TracedTrials::inner_terms
  TracedTrials seen_;
};

}  // namespace

TracedTrials trace_trials(const Rule& rule, const Case& source, std::size_t traced,
                          const Control& control) {
  Tracer tracer(rule, traced, control);
  observe_trials(rule, source.inputs, stream_key(source.seed, source.id), tracer);
  return tracer.seen();
}

}  // namespace truehit
