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

// A situation is one combination of the log's input cells. Its chances are worked out once.
struct Observations {
  Observations(const Log& source, std::span<const Hypothesis> hypotheses);

  std::size_t situations() const { return starts.size() - 1; }

  // A situation's observations, in the order of the log. There is at least one.
  std::span<const Observation> in(std::size_t situation) const {
    return std::span(all).subspan(starts[situation], starts[situation + 1] - starts[situation]);
  }

  std::uint64_t attempts_in(std::size_t situation) const;
  std::size_t line_of(std::size_t situation) const {
    return log.rows[in(situation).front().row].line;
  }
  std::string value_text(double value) const;

  const Log& log;
  OutputKind kind;
  std::vector<std::string> choices;  // of every hypothesis, since each rule numbers its own
  std::vector<Observation> all;
  std::vector<std::size_t> starts;  // of each situation in `all`, and then its size
  std::uint64_t attempts = 0;
  std::uint64_t rows_without_outcome = 0;
};

// A cell as parse_input() takes it: a plain number, or a choice without the apostrophe that keeps a
// spreadsheet from running it as a formula.
std::string plain_cell(const std::string& cell, ScalarType::Kind kind, DecimalMark mark);

}  // namespace truehit::fitting
