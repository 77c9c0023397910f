#include "tools/import/ohr/levels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "tools/import/ohr/chains.h"

namespace truehit::ohr {
namespace {

// A level can lack `extra_hits`, where it is 0, and the chains that wait on a sure swing. It then
// lacks any stat that only those chains read, for which any value will do.
Member::Value value_if_absent(std::string_view name) {
  if (name == kChainInput) return std::vector<Members>();
  return 0;
}

std::vector<Member::Value> values_by_level(std::span<const CaseAtLevel> cases,
                                           std::string_view name) {
  std::vector<Member::Value> values;
  values.reserve(cases.size());
  for (const CaseAtLevel& each : cases) {
    const Member::Value* value = find_member(each.found.inputs, name);
    values.push_back(value != nullptr ? *value : value_if_absent(name));
  }
  return values;
}

}  // namespace

ImportedCase swept_over_levels(std::span<const CaseAtLevel> cases) {
  ImportedCase entry{.together = {{std::string(kLevelInput)}}};
  std::vector<std::string> names;
  for (const CaseAtLevel& each : cases) {
    entry.together.front().values.emplace_back(each.level);
    for (const Member& input : each.found.inputs) {
      if (std::ranges::count(names, input.key) == 0) names.push_back(input.key);
    }
  }
  for (const std::string& name : names) {
    std::vector<Member::Value> values = values_by_level(cases, name);
    if (std::ranges::count(values, values.front()) == std::ssize(values)) {
      entry.inputs.push_back({name, values.front()});
    } else {
      entry.together.push_back({name, std::move(values)});
    }
  }
  for (const std::string& note : distinct_notes(cases)) {
    std::vector<int> levels;
    for (const CaseAtLevel& each : cases) {
      if (std::ranges::count(each.found.notes, note) > 0) levels.push_back(each.level);
    }
    entry.notes.push_back(at_levels(entry, levels, note));
  }
  return entry;
}

std::vector<std::string> distinct_notes(std::span<const CaseAtLevel> cases) {
  std::vector<std::string> notes;
  for (const CaseAtLevel& each : cases) {
    for (const std::string& note : each.found.notes) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  return notes;
}

std::string levels_text(const std::vector<int>& levels) {
  return fmt::format("level{} {}", levels.size() == 1 ? "" : "s", fmt::join(levels, ", "));
}

std::string at_levels(const ImportedCase& entry, const std::vector<int>& levels,
                      const std::string& note) {
  if (entry.together.empty() || levels.size() == entry.together.front().values.size()) return note;
  return fmt::format("At {}: {}", levels_text(levels), note);
}

}  // namespace truehit::ohr
