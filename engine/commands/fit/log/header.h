// Decides what each of a log's columns stands for.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "engine/commands/fit/log/log.h"

namespace truehit::logs {

// A row of cells read as the header. Columns count from 0. `cells` must outlive it.
class Header {
 public:
  // `place` starts each error.
  Header(std::span<const std::string> cells, const LogRequest& request, std::string place = {});

  // How many columns it knows, or 0 if the outcome is not among them. It never throws.
  std::size_t score() const;

  // Each throws an InputError if two columns would do.
  std::optional<std::size_t> find(std::string_view name) const;
  std::optional<std::size_t> find_input(const std::string& input) const;

  // These also throw if none does. `flag` is the option that names the column.
  std::size_t outcome() const;
  std::size_t named_by(std::string_view flag, std::string_view name) const;

  // Throws unless each --column joins a header of the file to a name that means something.
  void check_renamed() const;

 private:
  std::optional<std::string> outcome_name() const;
  bool has(std::string_view name) const { return columns_.contains(column_key(name)); }

  std::span<const std::string> cells_;
  const LogRequest& request_;
  std::string place_;
  std::vector<std::string> names_;  // of the columns, after --column
  std::unordered_map<std::string, std::vector<std::size_t>> columns_;  // by the names' keys
};

}  // namespace truehit::logs
