#include "tests/released/promise.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace truehit::test {
namespace {

using nlohmann::json;
using Keys = std::set<std::string>;

// Everything under one of these keys keeps its value.
const Keys kFixed{"id",     "name",     "kind",   "inputs", "exact",    "formula",       "verdict",
                  "passed", "value",    "ranges", "rows",   "attempts", "observed",      "expected",
                  "rate",   "odds_for", "trials", "format", "rule",     "resumed_trials"};
// These keys must be there, but may hold anything.
const Keys kFree{"empirical", "counts", "calibration", "sources", "help",
                 "note",      "traces", "inner_terms", "chances", "max"};
// These keys go when a better method applies.
const Keys kOptional{"no_exact", "approximate_interval"};

bool keeps_value(const json& old, const json& now) {
  if (!old.is_number_float() || !now.is_number()) return old == now;
  const auto one = old.get<double>();
  const auto other = now.get<double>();
  return std::abs(one - other) <= std::max(1e-9 * std::max(std::abs(one), std::abs(other)), 1e-15);
}

void find_breaks(const json& old, const json& now, const std::string& path, bool fixed,
                 std::vector<std::string>& breaks) {
  if (old.is_object() && now.is_object()) {
    for (const auto& [key, value] : old.items()) {
      const std::string member = fmt::format("{}.{}", path, key);
      if (!now.contains(key)) {
        if (!kOptional.contains(key)) breaks.push_back(member + " is gone");
      } else if (!kFree.contains(key)) {
        find_breaks(value, now[key], member, fixed || kFixed.contains(key), breaks);
      }
    }
  } else if (old.is_array() && now.is_array()) {
    if (now.size() < old.size()) breaks.push_back(path + " is shorter");
    for (std::size_t i = 0; i < std::min(old.size(), now.size()); ++i) {
      find_breaks(old[i], now[i], fmt::format("{}[{}]", path, i), fixed, breaks);
    }
  } else if (!old.is_null() && (fixed || old.is_structured()) && !keeps_value(old, now)) {
    breaks.push_back(fmt::format("{} was {:.80}, is {:.80}", path, old.dump(), now.dump()));
  }
}

}  // namespace

std::vector<std::string> broken_promises(const json& released, const json& now) {
  if (released.at("status") != now.at("status")) return {"exit " + now.at("status").dump()};
  std::vector<std::string> breaks;
  find_breaks(released.at("json"), now.at("json"), "", false, breaks);
  return breaks;
}

}  // namespace truehit::test
