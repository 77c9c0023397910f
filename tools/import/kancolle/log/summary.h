// What an import of logs read, passed over and assumed.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "engine/text/error.h"
#include "tools/import/kancolle/log/left_out.h"

namespace truehit::kancolle {

// A count, with the first few of what was counted, so that it stays small.
struct Counted {
  std::uint64_t count = 0;
  std::vector<std::string> examples;
  bool has_more_examples = false;

  void add(const std::string& example = {});
};

struct LogSummary {
  std::uint64_t files = 0;
  std::uint64_t nights = 0;
  std::uint64_t without_night = 0;
  std::uint64_t night_to_day = 0;
  std::uint64_t passed_over_by_name = 0;
  Counted other_files;
  Counted without_misses;  // exports
  Counted reordered;       // exports
  std::uint64_t bad_files = 0;
  std::uint64_t bad_rows = 0;

  std::map<Reason, Counted> left_out;
  std::uint64_t rows = 0;  // written
  std::uint64_t kept = 0;  // strikes that a fit can use. What follows counts among those.
  std::uint64_t from_events = 0;
  std::uint64_t without_searchlights = 0;
  std::uint64_t without_gun_fit = 0;
  Counted open_constants;  // strikes that need a constant without a default
  Counted look_alikes;     // battles whose strikes are those of an earlier one at another time

  void count_kept(const LoggedBattle& battle, const Strike& strike);

  // Lines for the user.
  std::vector<Message> notes() const;
};

}  // namespace truehit::kancolle
