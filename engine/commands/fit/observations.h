// A log's outcomes as counts, gathered by the situation that they happened in.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/commands/fit/hypothesis.h"
#include "engine/commands/fit/log/log.h"

namespace truehit::fitting {

struct Observation {
  std::uint32_t situation = 0;
  std::uint32_t row = 0;  // in Log::rows
  double value = 0;       // 0 or 1, a number, or an index in Observations::choices
  std::uint64_t count = 0;
};

// One combination of the log's input cells. Its chances are worked out once.
struct Situation {
  std::uint32_t first_row = 0;  // in Log::rows
  std::uint32_t rows = 0;       // with their copies
  std::uint64_t attempts = 0;
  std::uint32_t start = 0;  // of its observations in Observations::all
  std::uint32_t size = 0;
};

struct Observations {
  Observations(const Log& source, std::span<const Hypothesis> hypotheses);

  // A situation's observations, in the order of the log. There is at least one.
  std::span<const Observation> in(std::size_t situation) const {
    return std::span(all).subspan(situations[situation].start, situations[situation].size);
  }

  std::size_t line_of(std::size_t situation) const {
    return log.rows[situations[situation].first_row].line;
  }

  const Log& log;
  OutputKind kind;
  std::vector<std::string> choices;  // of every hypothesis, since each rule numbers its own
  std::vector<Observation> all;
  std::vector<Situation> situations;
  std::uint64_t attempts = 0;
  std::uint64_t rows_without_outcome = 0;
};

// A cell as parse_input() takes it: a plain number, or a choice without the apostrophe that keeps a
// spreadsheet from running it as a formula.
std::string plain_cell(const std::string& cell, ScalarType::Kind kind, DecimalMark mark);

}  // namespace truehit::fitting
