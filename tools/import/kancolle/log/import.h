// `truehit import kancolle-log`: the battle logs of poi and ElectronicObserver as a log for `fit`.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "engine/evaluate/control.h"
#include "tools/import/kancolle/log/summary.h"

namespace truehit::kancolle {

struct LogImportRequest {
  std::vector<std::string> paths;  // files and folders
  std::string master;
  std::string data;         // the folder of the community's tables
  std::string translation;  // ElectronicObserver's English names of gear, if given
  bool all = false;         // whether to write the strikes that are left out too
};

// Writes the strikes to `out` as it reads them, and nothing if there are none. A file or a row that
// cannot be read goes to `complain`, and the import goes on.
LogSummary import_logs(const LogImportRequest& request, std::ostream& out,
                       const std::function<void(const InputError&)>& complain,
                       const Settings& settings = {}, const Control& control = {});

}  // namespace truehit::kancolle
