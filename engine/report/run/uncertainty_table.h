// The part of a run's report that --uncertainty adds.
#pragma once

#include <cstdint>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"

namespace truehit {

// Gathers the cases of a run.
class UncertaintySection {
 public:
  explicit UncertaintySection(bool every_row) : every_row_(every_row) {}

  void add(const CaseResult& result);

  // Both give nothing unless a case had its uncertainty measured.
  std::vector<Block> blocks() const;
  void print(Page& page) const;

 private:
  Table table() const;
  std::vector<std::string> remarks() const;

  bool every_row_;
  std::vector<std::vector<Cell>> rows_;
  std::vector<UncertainConstant> constants_;
  std::uint64_t cases_ = 0;
  std::uint64_t steady_ = 0;  // cases in which nothing moves
  std::uint64_t unlisted_ = 0;
  std::uint64_t refused_ = 0;
  std::uint64_t cut_off_ = 0;
  bool simulated_ = false;
};

}  // namespace truehit
