// The cases at both ends of one figure, which are what a reader of a large run looks for.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"

namespace truehit::report {

// The rows with the highest keys. Where cases are swept, each group of them can have just one.
class TopRows {
 public:
  using Group = std::pair<std::size_t, std::size_t>;  // a scenario, and a group of its cases

  // A group's rows must come together. Without `by_group`, each is a group of its own.
  void add(double key, Group group, TableRow row, std::uint64_t most, bool by_group);

  std::uint64_t cases() const { return cases_; }
  std::uint64_t groups() const { return groups_; }
  std::vector<TableRow> take(std::uint64_t most);

 private:
  void keep_top(std::uint64_t most);

  std::vector<std::pair<double, TableRow>> rows_;  // the last is that of `group_`
  Group group_;
  std::uint64_t cases_ = 0;
  std::uint64_t groups_ = 0;
};

// Three short tables: the high end, the low end, and the cases that have no place.
class Extremes {
 public:
  Extremes(const RunFacts& run, std::uint64_t most_rows, Spelling spelling)
      : run_(run), most_rows_(most_rows), spelling_(spelling) {}

  // Ranks the claims whose `min` or `max` is not met, by how far they miss. Gives the case without
  // the claims that it took.
  CaseResult add_misses(CaseResult result);
  std::uint64_t misses() const { return misses_; }

  // Ranks the case by its first rate or mean, if that is sound.
  void add_figure(const CaseResult& result);

  std::vector<Block> finish();

 private:
  enum End : std::uint8_t { kHigh, kLow, kUnplaced };

  void add_row(const std::string& figure, End end, double key, const CaseResult& result,
               TableRow cells);

  const RunFacts& run_;
  std::uint64_t most_rows_;
  Spelling spelling_;
  std::map<std::string, std::array<TopRows, 3>> figures_;
  std::uint64_t misses_ = 0;
};

}  // namespace truehit::report
