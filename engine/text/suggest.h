// Finds the name that a user probably meant.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace truehit {

// The candidate nearest to `name` in spelling, ignoring letter case, if any is close.
std::optional<std::string> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates);

// An error's hint: "Did you mean `dodge`?", else a sentence that lists the candidates if they are
// few, else nothing.
std::string spelling_hint(std::string_view name, std::span<const std::string> candidates);

// spelling_hint() with a space in front, to end a message with.
inline std::string suggestion(std::string_view name, std::span<const std::string> candidates) {
  const std::string hint = spelling_hint(name, candidates);
  return hint.empty() ? hint : ' ' + hint;
}

}  // namespace truehit
