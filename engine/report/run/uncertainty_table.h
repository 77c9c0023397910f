// How far a run's figures move as their uncertain constants do.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"
#include "engine/text/error.h"

namespace truehit::report {

class UncertaintyTable {
 public:
  explicit UncertaintyTable(std::uint64_t most_rows) : most_rows_(most_rows) {}

  void add(const CaseResult& result);

  // Empty unless a case had its uncertainty measured.
  std::vector<Block> blocks(Spelling spelling) const;

 private:
  std::vector<std::string> remarks(Spelling spelling) const;

  std::uint64_t most_rows_;
  std::vector<TableRow> rows_;
  std::vector<UncertainConstant> constants_;
  std::uint64_t cases_ = 0;
  std::uint64_t steady_ = 0;  // cases in which nothing moves
  std::uint64_t unlisted_ = 0;
  std::uint64_t refused_ = 0;
  std::uint64_t cut_off_ = 0;
  bool simulated_ = false;
};

}  // namespace truehit::report
