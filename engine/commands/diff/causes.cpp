#include "engine/commands/diff/causes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <unordered_map>

#include "engine/evaluate/describe.h"
#include "engine/text/strings.h"

namespace truehit::diffing {
namespace {

std::string input_value_text(const NamedInput& input) {
  if (const auto* scalar = std::get_if<ScalarValue>(&input.value)) return value_text(*scalar);
  std::vector<std::string> records;
  for (const auto& record : std::get<RecordList>(input.value)) {
    std::vector<std::string> fields;
    fields.reserve(record.size());
    for (const FieldValue& field : record) {
      fields.push_back(field.name + ": " + value_text(field.value));
    }
    records.push_back(fmt::format("{{{}}}", fmt::join(fields, ", ")));
  }
  return fmt::format("[{}]", fmt::join(records, ", "));
}

std::vector<RuleLine> lines_of(std::span<const Source> sources) {
  std::vector<RuleLine> lines;
  for (const Source& source : sources) {
    const std::string file = std::filesystem::path(source.name).filename().string();
    std::istringstream text(source.text);
    std::size_t number = 0;
    for (std::string line; std::getline(text, line);) {
      ++number;
      if (!trimmed(line).empty()) lines.push_back({file, number, std::string(trimmed(line))});
    }
  }
  return lines;
}

std::vector<RuleLine> lines_without(const std::vector<RuleLine>& lines,
                                    const std::vector<RuleLine>& others) {
  std::unordered_map<std::string_view, std::ptrdiff_t> spare;
  for (const RuleLine& line : others) ++spare[line.text];
  std::vector<RuleLine> left;
  for (const RuleLine& line : lines) {
    if (--spare[line.text] < 0) left.push_back(line);
  }
  return left;
}

}  // namespace

std::vector<InputChange> changed_inputs(std::span<const NamedInput> before,
                                        std::span<const NamedInput> after) {
  std::vector<InputChange> changes;
  for (const NamedInput& old : before) {
    const auto now = std::ranges::find(after, old.name, &NamedInput::name);
    if (now == after.end()) {
      changes.push_back({old.name, input_value_text(old), std::nullopt});
    } else if (*now != old) {
      changes.push_back({old.name, input_value_text(old), input_value_text(*now)});
    }
  }
  for (const NamedInput& now : after) {
    if (std::ranges::count(before, now.name, &NamedInput::name) == 0) {
      changes.push_back({now.name, std::nullopt, input_value_text(now)});
    }
  }
  return changes;
}

RuleChange changed_lines(std::span<const Source> before, std::span<const Source> after) {
  std::vector<RuleLine> old = lines_of(before);
  std::vector<RuleLine> now = lines_of(after);
  while (!old.empty() && !now.empty() && old.back().text == now.back().text) {
    old.pop_back();
    now.pop_back();
  }
  const auto first = std::ranges::mismatch(old, now, {}, &RuleLine::text, &RuleLine::text);
  old.erase(old.begin(), first.in1);
  now.erase(now.begin(), first.in2);

  RuleChange change{.removed = lines_without(old, now), .added = lines_without(now, old)};
  if (change.removed.empty() && change.added.empty()) return {.removed = old, .added = now};
  return change;
}

}  // namespace truehit::diffing
