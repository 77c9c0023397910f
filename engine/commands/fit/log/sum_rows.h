// Finds the rows that a spreadsheet adds to a table, such as its sums, which are not attempts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "engine/commands/fit/log/log.h"

namespace truehit::logs {

// What the first word of a row says about it.
enum class Label : std::uint8_t {
  kNone,
  kPartial,  // "Orc Total", or just as well "total miss"
  kWhole,    // "Total", "Average"
};

// One of `choices` is never a label.
Label label_of(std::span<const std::string> cells, std::span<const std::string> choices);

// A row of the file. It is packed, since there is one for each of ten million.
struct FileRow {
  FileRow(std::uint32_t index, Label its_label) : row(index & 0x3FFFFFFFU), label(its_label) {}

  std::uint32_t row : 30;  // in Log::rows
  Label label : 2;
};

// Indices of file rows, ascending.
struct SumRows {
  std::vector<std::size_t> sure;
  std::vector<std::size_t> doubtful;  // these could as well be attempts
};

// `is_rate` says that the outcome's column holds hits, which add up as `trials` do.
SumRows find_sum_rows(const Log& log, std::span<const FileRow> rows, bool is_rate);

}  // namespace truehit::logs
