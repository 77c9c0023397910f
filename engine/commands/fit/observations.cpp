#include "engine/commands/fit/observations.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::fitting {
namespace {

std::uint64_t count_in_cell(const std::string& cell, DecimalMark mark) {
  const std::optional<std::uint64_t> count = parse_count(plain_number(cell, mark));
  if (count && *count <= kMaxTrials && !cell.ends_with('%')) return *count;
  throw InputError(fmt::format("expected a count from 0 to 1e15, but found {}.",
                               cell.empty() ? "nothing" : backticked(cell)));
}

double outcome_in_cell(const Observations& seen, const std::string& cell) {
  const DecimalMark mark = seen.log.decimal_mark;
  if (seen.kind == OutputKind::kShares) {
    const std::string word = plain_cell(cell, ScalarType::Kind::kChoice, mark);
    if (const auto choice = find_name(seen.choices, word)) return static_cast<double>(*choice);
    throw InputError(fmt::format("{} is not one of the outcome's choices.", backticked(cell)),
                     spelling_hint(cell, seen.choices));
  }
  if (seen.kind == OutputKind::kMean) {
    if (const std::optional<double> number = parse_number(plain_number(cell, mark))) return *number;
    throw InputError(fmt::format("expected a number, but found {}.", backticked(cell)));
  }
  if (seen.log.trials) return static_cast<double>(count_in_cell(cell, mark));
  if (const std::optional<bool> truth = parse_bool(plain_number(cell, mark))) return *truth ? 1 : 0;
  throw InputError(
      fmt::format("expected yes/no, true/false, hit/miss or 1/0, but found {}.", backticked(cell)),
      parse_count(cell) ? "A count needs a column of attempts: name it `trials`, or use " +
                              setting("column", "HEADER=trials") + "."
                        : Message());
}

void gather(Observations& seen, bool is_conditional) {
  const Log& log = seen.log;
  const LogColumn& outcomes = log.columns[log.outcome];
  const auto values =
      log.parse_cells(outcomes, [&](const std::string& cell) -> std::optional<double> {
        if (!cell.empty()) return outcome_in_cell(seen, cell);
        if (is_conditional) return std::nullopt;
        throw InputError("the outcome is missing.", "Fill it in, or delete the row.");
      });
  std::vector<std::uint64_t> trials;
  if (log.trials) {
    trials = log.parse_cells(log.columns[*log.trials], [&](const std::string& cell) {
      return count_in_cell(cell, log.decimal_mark);
    });
  }

  DistinctRows distinct(log.columns.size());
  std::vector<std::uint32_t> inputs(log.columns.size());
  for (std::uint32_t row = 0; row < log.rows.size(); ++row) {
    const std::span<const std::uint32_t> codes = log.codes[row];
    const auto [line, copies] = log.rows[row];
    const std::optional<double> value = values[codes[log.outcome]];
    if (!value) {
      seen.rows_without_outcome += copies;
      continue;
    }
    const std::uint64_t each = log.trials ? trials[codes[*log.trials]] : 1;
    const bool is_rate = seen.kind == OutputKind::kRate;
    const std::uint64_t matching = is_rate ? static_cast<std::uint64_t>(*value) : each;
    if (matching > each) {
      log.fail(line, outcomes,
               {.message = fmt::format("{} is more than the row's {} trials.", matching, each)});
    }
    if (each == 0) continue;
    if (each > (kMaxTrials - seen.attempts) / copies) {
      log.fail(line, log.columns[*log.trials],
               {.message = "too many attempts: the limit for a log is 1e15."});
    }
    seen.attempts += each * copies;
    for (std::size_t i = 0; i < inputs.size(); ++i)
      inputs[i] = log.columns[i].input.empty() ? 0 : codes[i];
    const std::uint32_t situation = distinct.add(inputs);
    if (situation == seen.situations.size()) seen.situations.push_back({row});
    seen.situations[situation].rows += copies;
    seen.situations[situation].attempts += each * copies;
    if (matching > 0) seen.all.push_back({situation, row, is_rate ? 1 : *value, matching * copies});
    if (matching < each) seen.all.push_back({situation, row, 0, (each - matching) * copies});
  }
}

}  // namespace

std::string plain_cell(const std::string& cell, ScalarType::Kind kind, DecimalMark mark) {
  if (kind == ScalarType::Kind::kChoice) return cell.substr(cell.starts_with('\'') ? 1 : 0);
  return plain_number(cell, mark);
}

Observations::Observations(const Log& source, std::span<const Hypothesis> hypotheses)
    : log(source), kind(hypotheses.front().outcome().kind) {
  bool is_conditional = true;
  for (const Hypothesis& hypothesis : hypotheses) {
    is_conditional = is_conditional && hypothesis.outcome().conditional;
    for (const Symbol choice : hypothesis.outcome().choices) {
      const std::string& word = hypothesis.rule->symbols[choice];
      if (std::ranges::count(choices, word) == 0) choices.push_back(word);
    }
  }
  gather(*this, is_conditional);
  if (all.empty())
    throw InputError(Place{log.facts.name}, "no row has an attempt with an outcome.");
  std::ranges::stable_sort(all, {}, &Observation::situation);
  for (std::uint32_t i = 0; i < all.size(); ++i) {
    Situation& situation = situations[all[i].situation];
    if (situation.size++ == 0) situation.start = i;
  }
}

}  // namespace truehit::fitting
