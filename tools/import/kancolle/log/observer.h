// ElectronicObserver's export of night battles, in Japanese or English and with any separator.
#pragma once

#include <functional>
#include <string>

#include "tools/import/kancolle/log/battle.h"
#include "tools/import/kancolle/log/gear_names.h"

namespace truehit::kancolle {

// The text of a file that has the export's headings, or else nothing. `bytes` are unpacked.
std::optional<std::string> observer_text(const std::string& name, std::string bytes,
                                         const Loader& loader);

struct ObserverReceiver {
  std::function<void()> headings;  // an export begins; a file may hold several
  std::function<void(const LoggedBattle&)> battle;
  std::function<void(const InputError&)> bad_row;  // the rows after it are still read
};

// Signs that an export is not all the strikes in the order they fell.
struct ExportDoubts {
  bool lacks_misses = false;  // the program has a filter that drops them
  bool is_reordered = false;
};

// Throws an InputError if the rest of the file cannot be read.
ExportDoubts read_observer(const std::string& name, std::string_view text, const GameData& data,
                           const GearNames& gear_names, const ObserverReceiver& receiver);

}  // namespace truehit::kancolle
