#include "tools/import/imported_scenario.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/commands/run/batch.h"
#include "engine/scenario/layer.h"
#include "engine/scenario/load.h"
#include "engine/scenario/values.h"
#include "engine/text/json.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

// An object or a list that is longer than this gets a line for each of its parts.
constexpr std::size_t kLongestLine = 150;

std::string enclosed(char open, const std::vector<std::string>& parts, char close,
                     bool on_lines = false) {
  std::string line = fmt::format("{}{}{}", open, fmt::join(parts, ", "), close);
  if (!on_lines && line.size() <= kLongestLine && line.find('\n') == std::string::npos) return line;
  std::string text(1, open);
  for (const char character : fmt::format("\n{}", fmt::join(parts, ",\n"))) {
    text += character;
    if (character == '\n') text += "  ";
  }
  return text + '\n' + close;
}

std::string object_text(const Members& members, bool on_lines = false) {
  std::vector<std::string> parts;
  for (const Member& member : members) {
    parts.push_back(json_string(member.key) + ": " + member.json);
  }
  return enclosed('{', parts, '}', on_lines);
}

Member lines_member(std::string key, std::vector<std::string> lines) {
  for (std::string& line : lines) line = json_string(line);
  return {std::move(key), lines.size() == 1 ? lines.front() : enclosed('[', lines, ']', true)};
}

std::string case_text(const DraftCase& entry) {
  Members members{text_member("name", entry.name), {"inputs", object_text(entry.inputs)}};
  if (!entry.notes.empty()) members.push_back(lines_member("note", entry.notes));
  return object_text(members);
}

std::string unchecked_text(const Draft& draft) {
  Members members{text_member("name", draft.name)};
  if (!draft.notes.empty()) members.push_back(lines_member("note", draft.notes));
  members.push_back(lines_member("rule", draft.rule));
  members.push_back({"trials", std::to_string(draft.trials)});
  if (!draft.inputs.empty()) members.push_back({"inputs", object_text(draft.inputs)});
  if (!draft.sweep.empty()) members.push_back({"sweep", object_text(draft.sweep)});
  if (!draft.claims.empty()) members.push_back(list_member("claims", draft.claims));
  std::vector<std::string> cases(draft.cases.size());
  std::ranges::transform(draft.cases, cases.begin(), case_text);
  if (!cases.empty()) members.push_back({"cases", enclosed('[', cases, ']', true)});
  return object_text(members, true) + '\n';
}

std::string value_json(const Rule& rule, const Input& input, const InputValue& value) {
  const std::string text = input_text(rule, input, value);
  return input.is_list() || input.type.choices.empty() ? text : json_string(text);
}

}  // namespace

Member number_member(std::string key, double value) {
  return {std::move(key), number_text(value)};
}

Member text_member(std::string key, std::string_view value) {
  return {std::move(key), json_string(value)};
}

Member bool_member(std::string key, bool value) {
  return {std::move(key), value ? "true" : "false"};
}

Member list_member(std::string key, std::span<const Members> objects) {
  std::vector<std::string> parts;
  for (const Members& object : objects) parts.push_back(object_text(object));
  return {std::move(key), enclosed('[', parts, ']')};
}

void RemarkCounts::add(std::string_view remark) {
  const auto known =
      std::ranges::find_if(counts_, [&](const auto& count) { return count.first == remark; });
  if (known == counts_.end()) {
    counts_.emplace_back(remark, 1);
  } else {
    ++known->second;
  }
}

std::vector<std::string> RemarkCounts::lines(std::string_view verb, std::string_view noun) const {
  std::vector<std::string> text(counts_.size());
  std::ranges::transform(counts_, text.begin(), [&](const auto& count) {
    return fmt::format("{} {}: {}", verb, counted(count.second, noun), count.first);
  });
  return text;
}

void apply_settings(Draft& draft, std::span<const std::string> assignments) {
  if (assignments.empty()) return;
  // Loading them with the bare rule gives a wrong name or value the error that `run` would give.
  const Scenario bare =
      parse_scenario(unchecked_text({.name = draft.name, .rule = draft.rule}), "--set",
                     {.assignments = {assignments.begin(), assignments.end()}});
  const Rule& rule = *bare.rule;
  const auto take_over = [&](std::size_t index) -> const Input& {
    const auto is_set = [&](const Member& member) { return member.key == rule.inputs[index].name; };
    std::erase_if(draft.inputs, is_set);
    for (DraftCase& entry : draft.cases) std::erase_if(entry.inputs, is_set);
    return rule.inputs[index];
  };

  const scenario::Layer layer = scenario::parse_layer(rule, assignments);
  for (const Assignment& assignment : layer.assignments) {
    const Input& input = take_over(assignment.input);
    draft.inputs.push_back({input.name, value_json(rule, input, assignment.value)});
  }
  for (const Axis& axis : layer.axes) {
    const Input& input = take_over(axis.input());
    std::vector<std::string> values(axis.size());
    for (std::size_t i = 0; i < axis.size(); ++i)
      values[i] = value_json(rule, input, axis.value(i));
    draft.sweep.push_back({input.name, enclosed('[', values, ']')});
  }
}

std::string scenario_text(const Draft& draft) {
  std::string text = unchecked_text(draft);
  if (text.size() > kMaxScenarioBytes) {
    throw InputError(fmt::format("the scenario would pass the limit of {} MB. Import fewer cases.",
                                 kMaxScenarioBytes >> 20));
  }
  const Scenario loaded = parse_scenario(text, "the imported scenario");
  const std::atomic<bool> never_stop = false;
  const RunOptions options;
  Batch({&loaded, 1}, options).check(false, never_stop, [] {});
  return text;
}

}  // namespace truehit
