#include "engine/text/suggest.h"

#include <algorithm>
#include <numeric>

#include "engine/text/strings.h"

namespace truehit {
namespace {

constexpr std::size_t kMostListed = 12;

// Comparing two names costs the product of their lengths, and no one types a name this long.
constexpr std::size_t kLongestCompared = 200;

// Insertions, deletions, replacements and swaps of neighbours (optimal string alignment).
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] != b[j - 1])});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// The edits between two names in lower case, if they are few enough to be a typo.
std::optional<std::size_t> typo_distance(const std::string& typed, const std::string& meant) {
  if (std::max(typed.size(), meant.size()) > kLongestCompared) return std::nullopt;
  const std::size_t allowed = std::clamp<std::size_t>(typed.size() / 3, 1, 4);
  const std::size_t edits = edit_distance(typed, meant);
  if (edits <= allowed && edits < std::max(typed.size(), meant.size())) return edits;
  // `luck` for `attacker.luck` and `desc` for `description` rank after any misspelling.
  const bool part = meant.ends_with("." + typed) || typed.ends_with("." + meant) ||
                    (typed.size() >= 3 && meant.starts_with(typed)) ||
                    (meant.size() >= 3 && typed.starts_with(meant));
  return part ? std::optional(allowed + 1) : std::nullopt;
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view name,
                                        std::span<const std::string> candidates) {
  const std::string typed = lowered(trimmed(name));
  std::optional<std::string> nearest;
  std::size_t fewest = 0;
  for (const std::string& candidate : candidates) {
    const std::optional<std::size_t> edits = typo_distance(typed, lowered(candidate));
    if (edits && (!nearest || *edits < fewest)) {
      nearest = candidate;
      fewest = *edits;
    }
  }
  return nearest;
}

std::string spelling_hint(std::string_view name, std::span<const std::string> candidates) {
  if (const std::optional<std::string> nearest = nearest_name(name, candidates)) {
    return "Did you mean " + backticked(*nearest) + "?";
  }
  if (candidates.empty() || candidates.size() > kMostListed) return "";
  std::string sentence = "Expected ";
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (i > 0) sentence += i + 1 < candidates.size() ? ", " : " or ";
    sentence += backticked(candidates[i]);
  }
  return sentence + ".";
}

}  // namespace truehit
