#include "engine/commands/fit/hypothesis.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/rule/compile.h"
#include "engine/rule/faults.h"
#include "engine/scenario/load.h"
#include "engine/scenario/values.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::fitting {
namespace {

constexpr std::size_t kMaxUnknowns = 16;

// The outcome is matched as a log's columns are, in any letter case.
std::size_t outcome_named(const Rule& rule, std::string_view name) {
  const std::vector<std::string> names = names_in(rule.outputs);
  if (name.empty()) {
    if (names.size() == 1) return 0;
    throw InputError("say with " + setting("outcome") +
                     fmt::format(" which output the log records: {}.", fmt::join(names, ", ")));
  }
  const std::optional<std::size_t> found = find_name(names, name);
  return found ? *found : output_named(rule, name);
}

Unknown parse_unknown(const Hypothesis& hypothesis, std::string_view text) {
  const Rule& rule = *hypothesis.rule;
  const std::size_t equals = text.find('=');
  Unknown unknown{input_named(rule, trimmed(text.substr(0, equals))), {}};
  const Input& input = rule.inputs[unknown.input];
  if (std::ranges::count(hypothesis.unknowns, unknown.input, &Unknown::input) > 0)
    throw InputError("this input is named twice.");
  if (input.is_list()) throw InputError("a list cannot be estimated.");
  unknown.range = input.type.bounds;
  if (equals == std::string_view::npos) return unknown;

  if (input.type.kind == ScalarType::Kind::kChoice || input.type.kind == ScalarType::Kind::kBool) {
    throw InputError("only a number takes a range.", "Every value of this input is tried.");
  }
  const std::string_view range = text.substr(equals + 1);
  const std::size_t dots = range.find("..");
  if (dots == std::string_view::npos) throw InputError("expected NAME or NAME=LOW..HIGH.");
  const auto narrow = [&](double& end, std::string_view typed) {
    if (trimmed(typed).empty()) return;
    ScalarType unbounded{.kind = input.type.kind};
    check_percent_sign(rule, input.name, input.type, typed);
    end = std::clamp(parse_scalar(rule, input.name, unbounded, typed), input.type.bounds.low,
                     input.type.bounds.high);
  };
  narrow(unknown.range.low, range.substr(0, dots));
  narrow(unknown.range.high, range.substr(dots + 2));
  if (unknown.range.low < unknown.range.high) return unknown;
  throw InputError(fmt::format("the range must rise, and overlap the input's own: {}.",
                               type_text(rule, input.type)));
}

void add_unknowns(Hypothesis& hypothesis, std::span<const std::string> texts, bool is_rival) {
  for (const std::string& text : texts) {
    const auto input = find_input(*hypothesis.rule, trimmed(text.substr(0, text.find('='))));
    if (is_rival && (!input || hypothesis.changed.contains(*input))) continue;
    hypothesis.unknowns.push_back(reading_setting("unknown", printable(text),
                                                  [&] { return parse_unknown(hypothesis, text); }));
    hypothesis.varied.erase(*input);
  }
}

void carry_over(const Rule& from, std::size_t input, const InputValue& value, Hypothesis& rival) {
  if (const std::optional<std::size_t> same = find_input(*rival.rule, from.inputs[input].name)) {
    rival.inputs[*same] = parse_input(*rival.rule, rival.rule->inputs[*same],
                                      input_text(from, from.inputs[input], value));
  }
}

// A rival scenario keeps its own inputs, except those that the request sets. A bare rule has none,
// so it takes those of the first hypothesis.
Hypothesis rival_from_path(const std::string& path, const Scenario& scenario,
                           const Hypothesis& first, const Loader& loader) {
  if (lowered(path).ends_with(".json")) {
    Hypothesis rival = hypothesis_of(load_scenarios(std::span(&path, 1), {}, loader).front());
    for (const Assignment& assignment : scenario.overrides) {
      carry_over(*first.rule, assignment.input, assignment.value, rival);
    }
    return rival;
  }
  Hypothesis rival{.rule = std::make_shared<const Rule>(load_rule(path, {}, loader))};
  rival.inputs.resize(rival.rule->inputs.size());
  for (std::size_t input = 0; input < first.inputs.size(); ++input) {
    if (first.inputs[input]) carry_over(*first.rule, input, *first.inputs[input], rival);
  }
  return rival;
}

Hypothesis make_rival(const std::string& text, const Scenario& scenario, const Hypothesis& first,
                      const Loader& loader) {
  Hypothesis rival = first;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(';', start), text.size());
    const std::string part(trimmed(std::string_view(text).substr(start, end - start)));
    if (const std::size_t equals = part.find('='); equals != std::string::npos) {
      const std::size_t input = input_named(*rival.rule, trimmed(part.substr(0, equals)));
      rival.inputs[input] =
          parse_input(*rival.rule, rival.rule->inputs[input], part.substr(equals + 1));
      rival.changed.insert(input);
    } else if (start == 0) {
      rival = rival_from_path(part, scenario, first, loader);
    } else {
      throw InputError("expected NAME=VALUE after the `;`.");
    }
    start = end + 1;
  }
  const Output& outcome = first.outcome();
  rival.name = text;
  rival.output = outcome_named(*rival.rule, outcome.name);
  if (rival.outcome().kind != outcome.kind) {
    throw InputError(fmt::format("its output {} is of another kind.", backticked(outcome.name)));
  }
  return rival;
}

}  // namespace

Hypothesis hypothesis_of(const Scenario& scenario) {
  Hypothesis made{
      .name = scenario.name, .rule = scenario.rule, .inputs = scenario.make_case(0).inputs};
  for (std::size_t index = 1; index < scenario.case_count(); ++index) {
    const Inputs inputs = scenario.make_case(index).inputs;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      if (inputs[input] == made.inputs[input]) continue;
      made.inputs[input].reset();
      made.varied.insert(input);
    }
  }
  return made;
}

std::vector<Hypothesis> make_hypotheses(const Scenario& scenario, const FitRequest& request,
                                        const Loader& loader) {
  if (request.unknown.size() > kMaxUnknowns) {
    throw InputError(fmt::format("too many unknowns: the limit is {}.", kMaxUnknowns));
  }
  Hypothesis first = hypothesis_of(scenario);
  first.output = outcome_named(*first.rule, request.outcome);
  std::vector<Hypothesis> all = {first};
  for (const std::string& text : request.against) {
    all.push_back(reading_setting("against", printable(text),
                                  [&] { return make_rival(text, scenario, first, loader); }));
  }
  for (Hypothesis& each : all) add_unknowns(each, request.unknown, &each != &all.front());
  return all;
}

}  // namespace truehit::fitting
