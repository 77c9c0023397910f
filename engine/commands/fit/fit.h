// Tests formulas against a log, estimates their unknowns, and compares them.
#pragma once

#include <string>
#include <vector>

#include "engine/commands/fit/blind_spot.h"
#include "engine/commands/fit/results.h"
#include "engine/commands/subject.h"

namespace truehit {

// Each field is named as its setting, and holds what the user typed.
struct FitRequest {
  Subject subject;
  std::string log;                   // a path, or `-` for standard input
  std::string outcome;               // the output that is logged, if the rule has several
  std::vector<std::string> unknown;  // NAME or NAME=LOW..HIGH
  std::vector<std::string> against;  // a rule, a scenario or NAME=VALUE, or several joined by `;`
  std::vector<std::string> by;       // columns to group the rows by
  std::vector<std::string> where;    // COLUMN=VALUE. Values for one column are alternatives.
  std::vector<std::string> column;   // HEADER=INPUT, or HEADER= to ignore the column
  DecimalMark decimal = DecimalMark::kUnknown;  // worked out from the cells if it is unknown
  bool exact = false;  // whether to solve each row even where there is a closed form

  std::vector<BlindSpot> blind_spots;  // no setting: the front end supplies them
};

// A row that cannot be used is an InputError with its line.
FitResult fit(const FitRequest& request, const Settings& settings, const Control& control);

}  // namespace truehit
