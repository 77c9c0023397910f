#include "tests/import/battle_logs.h"

#include <sstream>

#include "engine/commands/fit/log/records.h"
#include "tests/support/paths.h"

namespace truehit::test {
namespace {

std::string extended_master() {
  const std::string sample = sample_text("start2.txt");
  nlohmann::json master = nlohmann::json::parse(sample.substr(sample.find('{'))).at("api_data");
  const auto more = nlohmann::json::parse(R"({
    "api_mst_ship": [
      {"api_id": 1637, "api_name": "PT小鬼群", "api_stype": 2, "api_soku": 10},
      {"api_id": 1901, "api_name": "Fort", "api_stype": 9, "api_soku": 0}],
    "api_mst_slotitem": [
      {"api_id": 901, "api_name": "Radar", "api_type": [5, 8, 12, 11, 0], "api_saku": 5},
      {"api_id": 902, "api_name": "Bulge", "api_type": [6, 17, 27, 23, 0], "api_souk": 7},
      {"api_id": 903, "api_name": "Crew", "api_type": [6, 13, 23, 14, 0]},
      {"api_id": 904, "api_name": "Fine recon", "api_type": [5, 7, 10, 50, 2], "api_houm": 4},
      {"api_id": 1901, "api_name": "Enemy boiler", "api_type": [6, 9, 17, 19, 0], "api_houk": 7, "api_souk": 2},
      {"api_id": 1902, "api_name": "Enemy light", "api_type": [8, 18, 29, 24, 0]},
      {"api_id": 1903, "api_name": "Enemy gun", "api_type": [1, 1, 2, 2, 0], "api_houm": 9}]})");
  for (const auto& table : more.items()) {
    for (const auto& entry : table.value()) master[table.key()].push_back(entry);
  }
  return master.dump();
}

}  // namespace

std::string ImportedStrikes::column(const std::string& heading) const {
  std::string cells;
  for (const auto& row : rows) {
    if (!cells.empty()) cells += ' ';
    cells += row.at(heading).empty() ? "-" : row.at(heading);
  }
  return cells;
}

ImportedStrikes import_strikes(const kancolle::LogImportRequest& request) {
  ImportedStrikes result;
  std::ostringstream out;
  result.summary = kancolle::import_logs(
      request, out, [&](const InputError& error) { result.errors.append(error.what()) += '\n'; });
  for (const Message& note : result.summary.notes()) result.notes.append(note.spelled()) += '\n';
  result.csv = out.str();
  if (result.csv.empty()) return result;
  const std::string text = decode_text(result.csv);
  const LogRequest log{.outcome = "seen", .inputs = {"attack"}};
  LogFacts facts;
  const logs::Records records = logs::delimited_records(text, log, facts);
  for (logs::Record record; records.next(record);) {
    auto& row = result.rows.emplace_back();
    for (std::size_t at = 0; at < record.cells.size(); ++at) {
      row[records.header.cells.at(at)] = record.cells[at];
    }
  }
  return result;
}

ImportedStrikes import_texts(const std::vector<std::string>& logs, const std::string& translation) {
  static const std::string master = extended_master();
  const TempDir folder;
  kancolle::LogImportRequest request{.master = folder.write("master", master),
                                     .data = source_dir() / "scenarios/samples/tables",
                                     .all = true};
  if (!translation.empty()) request.translation = folder.write("translation", translation);
  request.paths.reserve(logs.size());
  for (const std::string& log : logs) {
    request.paths.push_back(folder.write(std::to_string(request.paths.size()), log));
  }
  return import_strikes(request);
}

std::string sample_text(const std::string& name) {
  return read_file(source_dir() / "scenarios/samples" / name);
}

nlohmann::json sample_battle() {
  return nlohmann::json::parse(sample_text("poi-battle.txt"));
}

}  // namespace truehit::test
