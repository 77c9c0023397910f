// Finds the name that a user probably meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace truehit {

// The candidate nearest to `name` in spelling, ignoring letter case, if any is close.
std::optional<std::string> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates);

// An error's hint: "Did you mean `dodge`?", else a sentence that lists the candidates if they are
// few, else nothing.
std::string spelling_hint(std::string_view name, std::span<const std::string> candidates);

// The names of inputs, fields or the like, as candidates.
template <class Range>
std::vector<std::string> names_in(const Range& things) {
  std::vector<std::string> names;
  names.reserve(things.size());
  for (const auto& thing : things) names.emplace_back(thing.name);
  return names;
}

}  // namespace truehit
