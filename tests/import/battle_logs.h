// Imports KanColle battle logs from text, with the sample's master data and tables, and a few more
// ships and items.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tools/import/kancolle/log/import.h"

namespace truehit::test {

struct ImportedStrikes {
  std::string csv;
  std::vector<std::map<std::string, std::string>> rows;
  kancolle::LogSummary summary;
  std::string errors;  // a line for each
  std::string notes;

  // A column's cells, with a space between them and `-` for an empty one.
  std::string column(const std::string& heading) const;
};

ImportedStrikes import_strikes(const kancolle::LogImportRequest& request);

// Imports every strike of `logs`, which are called 0, 1 and so on.
ImportedStrikes import_texts(const std::vector<std::string>& logs,
                             const std::string& translation = {});

std::string sample_text(const std::string& name);

// scenarios/samples/poi-battle.txt
nlohmann::json sample_battle();

}  // namespace truehit::test
