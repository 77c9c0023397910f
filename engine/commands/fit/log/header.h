// Decides what each of a log's columns stands for.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/fit/log/records.h"

namespace truehit::logs {

// A row read as the header. Columns count from 0. The row and the request must outlive it.
class Header {
 public:
  Header(const Record& row, const LogRequest& request);

  // For trying a row that may not be the header. Neither throws.
  std::optional<std::size_t> find_outcome() const;
  bool names_outcome_and_more() const;  // an input or `trials`

  // These throw an InputError if two columns would do.
  std::optional<std::size_t> find(std::string_view name) const;
  std::optional<std::size_t> find_input(const std::string& input) const;

  // These also throw if no column does.
  std::size_t outcome() const;
  std::size_t named_by(const char* setting_name, std::string_view name) const;

  // Throws unless each renaming joins a header of the file to a name that means something.
  void check_renamed() const;

 private:
  std::optional<std::size_t> first(std::string_view name) const;

  const Record& row_;
  const LogRequest& request_;
  Place place_;
  std::vector<std::string> names_;  // of the columns, after renaming
  std::vector<std::string> keys_;   // of `names_`
};

}  // namespace truehit::logs
