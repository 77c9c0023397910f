// The words that stand for the results' enumerations, in every format.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "engine/commands/run/results.h"

namespace truehit {

// Each list is in the order of its enumeration.
constexpr auto names_of(OutputKind /*unused*/) {
  return std::to_array<std::string_view>({"rate", "mean", "shares"});
}
constexpr auto names_of(Verdict /*unused*/) {
  return std::to_array<std::string_view>({"agrees", "differs", "unchecked"});
}
constexpr auto names_of(ClaimVerdict /*unused*/) {
  return std::to_array<std::string_view>({"holds", "refuted", "undecided"});
}
constexpr auto names_of(Basis /*unused*/) {
  return std::to_array<std::string_view>({"exact", "formula", "simulation", "nothing"});
}
constexpr auto names_of(TestKind /*unused*/) {
  return std::to_array<std::string_view>({"binomial", "constant", "chernoff", "bounded", "t"});
}
constexpr auto names_of(Mismatch /*unused*/) {
  return std::to_array<std::string_view>({"simulation_exact", "simulation_formula", "exact_formula",
                                          "histogram_exact", "given_exact"});
}
constexpr auto names_of(ScalarType::Kind /*unused*/) {
  return std::to_array<std::string_view>({"bool", "int", "real", "choice"});
}
constexpr auto names_of(SamplerKind /*unused*/) {
  return std::to_array<std::string_view>({"vector", "reference"});
}

template <class Enumeration>
constexpr std::string_view name_of(Enumeration value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

}  // namespace truehit
