#include "engine/commands/fit/log/header.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::logs {

Header::Header(std::span<const std::string> cells, const LogRequest& request, std::string place)
    : cells_(cells),
      request_(request),
      place_(std::move(place)),
      names_(cells.begin(), cells.end()) {
  for (std::size_t column = 0; column < cells.size(); ++column) {
    std::string& name = names_[column];
    if (column == 0 && name.starts_with('#')) name = std::string(trimmed(name.substr(1)));
    for (const auto& [header, meaning] : request.renamed) {
      if (column_key(header) == column_key(cells[column])) name = meaning;
    }
    columns_[column_key(name)].push_back(column);
  }
}

std::optional<std::string> Header::outcome_name() const {
  const std::string& outcome = request_.outcome;
  std::vector<std::string> names = {std::string(kOutputPrefix) + outcome, outcome};
  if (has(kTrialsColumn)) names.insert(names.end(), {outcome + "s", "count"});
  const auto found = std::ranges::find_if(names, [&](const auto& name) { return has(name); });
  return found == names.end() ? std::nullopt : std::optional(*found);
}

std::size_t Header::score() const {
  if (!outcome_name()) return 0;
  const auto inputs =
      std::ranges::count_if(request_.inputs, [&](const auto& name) { return has(name); });
  return static_cast<std::size_t>(inputs) + (has(kTrialsColumn) ? 2 : 1);
}

std::optional<std::size_t> Header::find(std::string_view name) const {
  const auto found = columns_.find(column_key(name));
  if (found == columns_.end()) return std::nullopt;
  const std::vector<std::size_t>& columns = found->second;
  if (columns.size() > 1) {
    throw InputError(fmt::format("{}: columns {} and {} both stand for {}. Rename one of them.",
                                 place_, columns[0] + 1, columns[1] + 1, backticked(name)));
  }
  return columns.front();
}

// Inputs such as `a.b` and `a_b` share a key, and then only the very name will do.
std::optional<std::size_t> Header::find_input(const std::string& input) const {
  if (!has(input)) return std::nullopt;
  const auto is_twin = [&, key = column_key(input)](const std::string& other) {
    return other != input && column_key(other) == key;
  };
  if (std::ranges::none_of(request_.inputs, is_twin)) return find(input);
  const auto found = std::ranges::find(names_, input);
  if (found == names_.end()) return std::nullopt;
  return found - names_.begin();
}

std::size_t Header::outcome() const {
  // Ignoring such a column would read each group as one attempt.
  for (const char* const size : {"count", "attempts", "tries", "frequency"}) {
    if (has(kTrialsColumn) || !has(size) || column_key(request_.outcome) == size ||
        std::ranges::count(request_.inputs, size, column_key) > 0) {
      continue;
    }
    throw InputError(fmt::format(
        "{0}: the column `{1}` suggests groups of attempts, but there is no `trials` column. Give "
        "each group its number of hits and its `trials`, or ignore the column with --column {1}=.",
        place_, size));
  }
  if (const std::optional<std::string> name = outcome_name()) return *find(*name);
  throw InputError(fmt::format(
      "{}: no column holds the outcome {}.{} Name the one that does with --column HEADER={}.",
      place_, backticked(request_.outcome), suggestion(request_.outcome, cells_),
      printable(request_.outcome)));
}

std::size_t Header::named_by(std::string_view flag, std::string_view name) const {
  if (const std::optional<std::size_t> column = find(name)) return *column;
  for (std::size_t column = 0; column < cells_.size(); ++column) {
    if (column_key(cells_[column]) == column_key(name)) return column;
  }
  throw InputError(fmt::format("{}: {} names the column {}, which is not there.{}", place_, flag,
                               backticked(name), suggestion(name, cells_)));
}

void Header::check_renamed() const {
  std::vector<std::string> meanings = request_.inputs;
  meanings.insert(meanings.end(), {request_.outcome, std::string(kOutputPrefix) + request_.outcome,
                                   std::string(kTrialsColumn)});
  for (const auto& [header, meaning] : request_.renamed) {
    named_by("--column", header);
    const std::string key = column_key(meaning);
    if (meaning.empty() || std::ranges::count(meanings, key, column_key) > 0) continue;
    throw InputError(fmt::format("--column: {} is not an input to read, the outcome or `trials`.{}",
                                 backticked(meaning), suggestion(meaning, meanings)));
  }
}

}  // namespace truehit::logs
