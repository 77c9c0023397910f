#include "engine/scenario/ids.h"

#include <fmt/format.h>

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>

#include "engine/text/files.h"
#include "engine/text/strings.h"

namespace truehit::scenario {
namespace {

// Every case repeats its scenario's name, so a huge one would stall a large sweep.
constexpr std::size_t kMaxIdBytes = 10'000;

// A case's id as a hash, so that a million ids take only 16 MB.
struct HashedId {
  std::size_t hash;
  std::uint32_t scenario;
  std::uint32_t index;

  auto operator<=>(const HashedId&) const = default;
};

Diagnostic repeated_id(const Scenario& first, const Scenario& second, std::string_view id) {
  const Place place{file_name(second.path)};
  if (&first == &second) {
    return {place, "two cases have the id " + backticked(id) + ".",
            "Give each case its own name, and sweep each value once."};
  }
  return {place,
          fmt::format("the id {} is also that of a case in {}.", backticked(id),
                      printable(file_name(first.path))),
          first.path == second.path ? "Name the file only once."
                                    : "Give each scenario its own `name`."};
}

}  // namespace

std::vector<Diagnostic> check_ids(std::span<const Scenario> scenarios) {
  std::vector<Diagnostic> faults(scenarios.size());
  const auto is_sound = [&](std::size_t scenario) { return faults[scenario].message.empty(); };
  std::vector<HashedId> hashed;
  for (std::uint32_t s = 0; s < scenarios.size(); ++s) {
    for (std::uint32_t index = 0; index < scenarios[s].case_count() && is_sound(s); ++index) {
      const std::string id = scenarios[s].case_id(index);
      hashed.push_back({std::hash<std::string>{}(id), s, index});
      if (id.size() <= kMaxIdBytes) continue;
      faults[s] = {{file_name(scenarios[s].path)},
                   fmt::format("the id {} is too long: the limit is {} bytes.", backticked(id),
                               kMaxIdBytes)};
    }
  }

  std::ranges::sort(hashed);
  for (std::size_t later = 1; later < hashed.size(); ++later) {
    const HashedId& b = hashed[later];
    // Different ids may have equal hashes, so the ids themselves are compared.
    for (std::size_t i = later; i-- > 0 && hashed[i].hash == b.hash && is_sound(b.scenario);) {
      const HashedId& a = hashed[i];
      const std::string id = scenarios[b.scenario].case_id(b.index);
      if (id != scenarios[a.scenario].case_id(a.index)) continue;
      faults[b.scenario] = repeated_id(scenarios[a.scenario], scenarios[b.scenario], id);
    }
  }
  std::erase(faults, Diagnostic{});
  return faults;
}

}  // namespace truehit::scenario
