#include "tools/import/imported_scenario.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/run/batch.h"
#include "engine/evaluate/scheduler.h"
#include "engine/scenario/layer.h"
#include "engine/scenario/load.h"
#include "engine/scenario/values.h"
#include "engine/text/number_format.h"
#include "engine/text/strings.h"

namespace truehit {
namespace {

Member::Value member_value(const Rule& rule, const Input& input, const InputValue& value) {
  std::string text = input_text(rule, input, value);
  if (input.is_list() || input.type.choices.empty()) return JsonText{std::move(text)};
  return text;
}

}  // namespace

const Member::Value* find_member(const Members& members, std::string_view key) {
  const auto found = std::ranges::find(members, key, &Member::key);
  return found == members.end() ? nullptr : &found->value;
}

void erase_member(Members& members, std::string_view key) {
  std::erase_if(members, [&](const Member& member) { return member.key == key; });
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

void RemarkCounts::write(std::string_view verb, std::string_view noun,
                         std::vector<std::string>& notes) const {
  for (const auto& [remark, count] : counts_) {
    notes.push_back(fmt::format("{} {}: {}", verb, counted(count, noun), remark));
  }
}

std::string scenario_name(const std::filesystem::path& path, const Loader& loader) {
  if (path.empty()) return "game";
  const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
  const std::filesystem::path stem = (whole.has_filename() ? whole : whole.parent_path()).stem();
  return stem.empty() ? "game" : printable(loader.decode("the name of the file", stem.string()));
}

void apply_assignments(ImportedScenario& imported, std::span<const std::string> assignments) {
  if (assignments.empty()) return;
  // Loading them with the bare rule gives a wrong name or value the error that `run` would give.
  const Scenario bare = parse_scenario(
      scenario_text({.name = imported.name, .rule = imported.rule}), "the imported scenario",
      {.assignments = {assignments.begin(), assignments.end()}});
  const Rule& rule = *bare.rule;
  const auto take_over = [&](std::size_t index) -> const Input& {
    const std::string& name = rule.inputs[index].name;
    erase_member(imported.inputs, name);
    for (ImportedCase& entry : imported.cases) {
      erase_member(entry.inputs, name);
      std::erase_if(entry.together, [&](const SweptInput& swept) { return swept.name == name; });
    }
    return rule.inputs[index];
  };

  const Layer layer = parse_layer(rule, assignments);
  for (const Assignment& assignment : layer.assignments) {
    const Input& input = take_over(assignment.input);
    imported.inputs.push_back({input.name, member_value(rule, input, assignment.value)});
  }
  for (const Axis& axis : layer.axes) {
    const Input& input = take_over(axis.input());
    std::vector<Member::Value> values(axis.size());
    for (std::size_t i = 0; i < axis.size(); ++i) {
      values[i] = member_value(rule, input, axis.value(i));
    }
    imported.sweep.push_back({input.name, std::move(values)});
  }
}

ImportResult checked_result(const ImportedScenario& imported, const Settings& settings,
                            const Control& control) {
  std::string text = scenario_text(imported);
  const Scenario loaded = parse_scenario(text, "the imported scenario");
  const RunOptions options;
  with_threads(settings.thread_count(), [&] {
    Batch({&loaded, 1}, options).check(false, control.stop_flag(), [] {});
  });
  control.throw_if_stopped();
  std::size_t cases = 0;
  for (const ImportedCase& entry : imported.cases) {
    cases += entry.together.empty() ? 1 : entry.together.front().values.size();
  }
  return {std::move(text), imported.notes, cases};
}

}  // namespace truehit
