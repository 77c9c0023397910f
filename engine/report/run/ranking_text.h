// A sorted run's ranking, for people.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/commands/run/results.h"
#include "engine/report/document/document.h"

namespace truehit::report {

// A figure with the mark of its basis, or why there is none.
std::string standing_text(const Standing& standing);

// "rank 2 of 4 by hit: ~61.200%, -1.300 points from the first, within the noise of the first"
std::string rank_text(const RunFacts& facts, std::span<const RankedCase> ranking,
                      std::size_t index);

// A heading, a table and a sentence on the first place. Past `most_rows`, only both ends are shown.
std::vector<Block> ranking_blocks(const RunFacts& facts, std::span<const RankedCase> ranking,
                                  std::uint64_t most_rows, Spelling spelling);

}  // namespace truehit::report
