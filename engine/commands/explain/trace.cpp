// Follows single trials of the reference sampler, for `explain`.
#include <fmt/format.h>
#include <fmt/ranges.h>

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
// Past either of these, no further trial starts.
constexpr std::uint64_t kObservedOperations = 5'000'000;
constexpr std::uint64_t kObservedSteps = 10'000'000;
constexpr std::size_t kMostTraceSteps = 1000;
constexpr std::size_t kMostTraceParts = 3000;  // of all the lists in one trace
constexpr std::size_t kMostInnerValues = 6;
constexpr std::size_t kMostArgumentParts = 8;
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

// Marks each slot for which a draw decides a value that it is given, or whether it is given it.
void mark_drawn_slots(const std::vector<Statement>& block, bool is_up_to_a_draw,
                      std::vector<bool>& is_drawn) {
  for (const Statement& statement : block) {
    const bool random = is_up_to_a_draw || statement.value.random;
    const StatementKind kind = statement.kind;
    if (random && (kind == StatementKind::kDeclare || kind == StatementKind::kAssign)) {
      is_drawn[statement.index] = true;
    }
    mark_drawn_slots(statement.body, random, is_drawn);
    mark_drawn_slots(statement.otherwise, random, is_drawn);
  }
}

// As in `pool(4, 6)`.
std::string draw_text(const Rule& rule, const Expr& site,
                      std::span<const reference::Value> arguments) {
  std::vector<std::string> texts;
  texts.reserve(arguments.size());
  for (const reference::Value& argument : arguments) {
    texts.push_back(shown_text(shown_value(rule, argument, kMostArgumentParts)));
  }
  const std::string_view name =
      site.kind == ExprKind::kDraw ? traits(site.draw).name : traits(site.list_function).name;
  return fmt::format("{}({})", name, fmt::join(texts, ", "));
}

class Tracer final : public WalkObserver {
 public:
  Tracer(const Rule& rule, std::size_t traced, const Control& control)
      : rule_(rule), traced_(traced), control_(control) {}

  bool begin_trial() override {
    control_.throw_if_stopped();
    tracing_ = seen_.trials < traced_;
    const bool has_seen_enough = seen_.trials >= kObservedTrials ||
                                 operations_ > kObservedOperations || steps_ > kObservedSteps;
    if (!tracing_ && has_seen_enough) return false;
    if (tracing_) seen_.traces.emplace_back();
    parts_ = 0;
    ++seen_.trials;
    return true;
  }

  void end_trial(std::span<const Value> top_level_slots, std::size_t steps) override {
    steps_ += steps;
    if (seen_.trials > 1) return;
    std::vector<bool> is_drawn(rule_.slots);
    mark_drawn_slots(rule_.body, false, is_drawn);
    for (const Statement& statement : rule_.body) {
      if (statement.kind != StatementKind::kDeclare || is_scalar(statement.value.type)) continue;
      seen_.lists.push_back({statement.text, shown_value(rule_, top_level_slots[statement.index]),
                             !is_drawn[statement.index]});
    }
  }

  void rolled(double result) override {
    ++operations_;
    if (++roll_count_ <= kMostPartsShown) rolls_.push_back(result);
  }

  void drew(const Expr& site, std::span<const Value> arguments, const Value& result) override {
    if (site.kind == ExprKind::kDraw) {
      const bool is_many = traits(site.draw).cost == DrawTraits::kManyRolls;
      operations_ += is_many ? static_cast<std::uint64_t>(arguments[0].number()) : 1;
    }
    if (TraceStep* step = add_step(TraceStep::Kind::kDraw, site.at, &result)) {
      step->name = draw_text(rule_, site, arguments);
      if (site.kind == ExprKind::kListCall) step->function = site.list_function;
      if (step->function == ListFunction::kExplode) {
        step->rolls = rolls_;
        step->roll_count = roll_count_;
      }
    }
    rolls_.clear();
    roll_count_ = 0;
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

  void assigned(const Statement& statement, std::span<const std::size_t> path,
                const Value& value) override {
    ++operations_;
    const bool is_output = statement.kind == StatementKind::kOutput;
    const auto kind = is_output ? TraceStep::Kind::kOutput : TraceStep::Kind::kAssign;
    if (TraceStep* step = add_step(kind, statement.at, &value)) {
      step->name = is_output ? rule_.outputs[statement.index].name : statement.text;
      for (const std::size_t position : path) step->name += fmt::format("[{}]", position + 1);
    }
    if (statement.kind == StatementKind::kDeclare && !statement.value.random)
      note(statement, value);
  }

  void entered(const Expr& call) override {
    if (TraceStep* step = add_step(TraceStep::Kind::kCall, call.at, nullptr)) {
      step->name = rule_.functions[call.index].name;
    }
    calls_.push_back(call.index);
  }

  void returned(const Expr& call, const Value& result) override {
    calls_.pop_back();
    if (TraceStep* step = add_step(TraceStep::Kind::kReturn, call.at, &result)) {
      step->name = rule_.functions[call.index].name;
    }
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

  // The new step, for the caller to name. Null if it is not to be shown.
  TraceStep* add_step(TraceStep::Kind kind, Position at, const Value* value) {
    if (!tracing_) return nullptr;
    Trace& trace = seen_.traces.back();
    const bool is_full = trace.steps.size() >= kMostTraceSteps || parts_ >= kMostTraceParts;
    if (is_full && kind != TraceStep::Kind::kOutput) {
      ++trace.omitted;
      return nullptr;
    }
    TraceStep& step = trace.steps.emplace_back(TraceStep{kind, calls_.size(), place(at)});
    if (value != nullptr) parts_ += step.value.emplace(shown_value(rule_, *value)).parts_shown();
    return &step;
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

  void note(const Statement& declaration, const Value& value) {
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
    if (term.has_more) return;
    ShownValue shown = shown_value(rule_, value);
    steps_ += shown.parts_shown();
    if (std::ranges::count(term.values, shown) > 0) return;
    term.has_more = term.values.size() == kMostInnerValues;
    if (!term.has_more) term.values.push_back(std::move(shown));
  }

  const Rule& rule_;
  std::size_t traced_;
  const Control& control_;
  bool tracing_ = false;
  std::uint64_t operations_ = 0;
  std::uint64_t steps_ = 0;
  std::size_t parts_ = 0;      // in this trial's trace
  std::vector<double> rolls_;  // the first few of the draw under way
  std::size_t roll_count_ = 0;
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
