// Decides what each of a log's columns stands for.
#include <fmt/format.h>

#include <algorithm>

#include "engine/commands/fit/log/records.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::logs {

Header::Header(const Record& row, const LogRequest& request)
    : row_(row), request_(request), place_{request.name, row.line} {
  for (const std::string& cell : row.cells) {
    // NumPy writes its header as a comment.
    std::string name(names_.empty() && cell.starts_with('#') ? trimmed(cell.substr(1)) : cell);
    for (const auto& [header, meaning] : request.renamed) {
      if (column_key(header) == column_key(cell)) name = meaning;
    }
    keys_.push_back(column_key(name));
    names_.push_back(std::move(name));
  }
}

std::optional<std::size_t> Header::first(std::string_view name) const {
  const auto found = std::ranges::find(keys_, column_key(name));
  if (found == keys_.end()) return std::nullopt;
  return found - keys_.begin();
}

std::optional<std::size_t> Header::find_outcome() const {
  const std::string& outcome = request_.outcome;
  std::vector<std::string> names = {std::string(kOutputPrefix) + outcome, outcome};
  if (first(kTrialsColumn)) names.insert(names.end(), {outcome + "s", "count"});
  for (const std::string& name : names) {
    if (const std::optional<std::size_t> column = first(name)) return column;
  }
  return std::nullopt;
}

bool Header::names_outcome_and_more() const {
  const std::optional<std::size_t> outcome = find_outcome();
  const auto is_other = [&](std::string_view name) {
    return first(name).value_or(*outcome) != outcome;
  };
  return outcome && (is_other(kTrialsColumn) || std::ranges::any_of(request_.inputs, is_other));
}

std::optional<std::size_t> Header::find(std::string_view name) const {
  const std::optional<std::size_t> column = first(name);
  for (std::size_t other = 0; column && other < keys_.size(); ++other) {
    if (other == column || keys_[other] != keys_[*column]) continue;
    throw InputError(place_,
                     fmt::format("columns {} and {} both stand for {}.", *column + 1, other + 1,
                                 backticked(name)),
                     "Rename one of them.");
  }
  return column;
}

// Inputs such as `a.b` and `a_b` share a key, and then only the exact name will do.
std::optional<std::size_t> Header::find_input(const std::string& input) const {
  if (!first(input)) return std::nullopt;
  if (std::ranges::count(request_.inputs, column_key(input), column_key) == 1) return find(input);
  const auto found = std::ranges::find(names_, input);
  if (found == names_.end()) return std::nullopt;
  return found - names_.begin();
}

// A name that an input has too means the input, unless it starts with `output.`.
std::optional<std::string> Header::output_in(std::size_t column) const {
  for (const std::string& output : request_.outputs) {
    if (keys_[column] == column_key(std::string(kOutputPrefix) + output) ||
        (keys_[column] == column_key(output) && !find_name(request_.inputs, output)))
      return output;
  }
  return std::nullopt;
}

std::size_t Header::outcome() const {
  // Ignoring a column of group sizes would read each group as one attempt.
  for (const std::string size : {"count", "attempts", "tries", "frequency"}) {
    if (first(kTrialsColumn) || !first(size) || column_key(request_.outcome) == size ||
        find_name(request_.inputs, size))
      continue;
    throw InputError(
        place_,
        fmt::format("the column `{}` suggests groups of attempts, but there is no `trials` column.",
                    size),
        "Give each group its number of hits and its `trials`, or ignore the column with " +
            setting("column", size + "=") + ".");
  }
  if (const std::optional<std::size_t> column = find_outcome()) return *find(names_[*column]);
  const std::string hint = spelling_hint(request_.outcome, row_.cells);
  throw InputError(place_, "no column holds the outcome " + backticked(request_.outcome) + '.',
                   hint + (hint.empty() ? "" : " ") + "Name the one that does with " +
                       setting("column", "HEADER=" + printable(request_.outcome)) + ".");
}

std::size_t Header::named_by(const char* setting_name, std::string_view name) const {
  if (const std::optional<std::size_t> column = find(name)) return *column;
  if (const auto before_renaming = find_name(row_.cells, name)) return *before_renaming;
  throw InputError(place_,
                   setting(setting_name) +
                       fmt::format(" names the column {}, which is not there.", backticked(name)),
                   spelling_hint(name, row_.cells));
}

void Header::check_renamed() const {
  std::vector<std::string> meanings = request_.inputs;
  meanings.insert(meanings.end(), {request_.outcome, std::string(kOutputPrefix) + request_.outcome,
                                   std::string(kTrialsColumn)});
  for (const std::string& output : request_.outputs)
    meanings.insert(meanings.end(), {output, std::string(kOutputPrefix) + output});
  for (const auto& [header, meaning] : request_.renamed) {
    named_by("column", header);
    if (meaning.empty() || find_name(meanings, meaning)) continue;
    throw InputError(std::vector{Diagnostic{
        .message =
            fmt::format("{} is not an input to read, an output or `trials`.", backticked(meaning)),
        .hint = spelling_hint(meaning, meanings),
        .setting = "column"}});
  }
}

}  // namespace truehit::logs
