// The words that stand for the results' enumerations, in every format.
#pragma once

#include <string_view>

#include "engine/commands/run/results.h"

namespace truehit {

constexpr std::string_view name_of(OutputKind kind) {
  switch (kind) {
    case OutputKind::kRate: return "rate";
    case OutputKind::kMean: return "mean";
    case OutputKind::kShares: return "shares";
  }
  return {};
}

constexpr std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::kAgrees: return "agrees";
    case Verdict::kDiffers: return "differs";
    case Verdict::kUnchecked: return "unchecked";
  }
  return {};
}

constexpr std::string_view name_of(ClaimVerdict verdict) {
  switch (verdict) {
    case ClaimVerdict::kHolds: return "holds";
    case ClaimVerdict::kRefuted: return "refuted";
    case ClaimVerdict::kUndecided: return "undecided";
  }
  return {};
}

constexpr std::string_view name_of(Gap gap) {
  switch (gap) {
    case Gap::kClear: return "clear";
    case Gap::kNone: return "equal";
    case Gap::kWithinNoise: return "within_noise";
    case Gap::kWithinRounding: return "within_rounding";
    case Gap::kUnknown: return "unknown";
  }
  return {};
}

constexpr std::string_view name_of(Basis basis) {
  switch (basis) {
    case Basis::kExact: return "exact";
    case Basis::kFormula: return "formula";
    case Basis::kSimulation: return "simulation";
    case Basis::kNothing: return "nothing";
  }
  return {};
}

constexpr std::string_view name_of(TestKind kind) {
  switch (kind) {
    case TestKind::kBinomial: return "binomial";
    case TestKind::kConstant: return "constant";
    case TestKind::kChernoff: return "chernoff";
    case TestKind::kBounded: return "bounded";
    case TestKind::kStudent: return "t";
  }
  return {};
}

constexpr std::string_view name_of(Mismatch mismatch) {
  switch (mismatch) {
    case Mismatch::kSimulationAndExact: return "simulation_exact";
    case Mismatch::kSimulationAndFormula: return "simulation_formula";
    case Mismatch::kExactAndFormula: return "exact_formula";
    case Mismatch::kHistogramAndExact: return "histogram_exact";
    case Mismatch::kGivenAndExact: return "given_exact";
  }
  return {};
}

constexpr std::string_view name_of(ScalarType::Kind kind) {
  switch (kind) {
    case ScalarType::Kind::kBool: return "bool";
    case ScalarType::Kind::kInt: return "int";
    case ScalarType::Kind::kReal: return "real";
    case ScalarType::Kind::kChoice: return "choice";
  }
  return {};
}

constexpr std::string_view name_of(SamplerKind kind) {
  switch (kind) {
    case SamplerKind::kVector: return "vector";
    case SamplerKind::kReference: return "reference";
  }
  return {};
}

}  // namespace truehit
