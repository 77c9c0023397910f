// Each number's table of chances, for a run that asks for them.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "engine/commands/run/distribution_table.h"
#include "engine/report/figure_text.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

// The rows without the far tails, which go first when there are too many. A tail that has no end
// always goes.
std::span<const DistributionRow> rows_worth_showing(std::span<const DistributionRow> rows,
                                                    std::uint64_t most) {
  constexpr double kEndlessTail = 1e-6;
  const bool is_endless = most != kNoLimit && rows.back().at_most < 1;
  while (is_endless && rows.back().at_least < kEndlessTail) rows = rows.first(rows.size() - 1);
  for (const double tail : {1e-9, 1e-5, 1e-4}) {
    while (rows.size() > most && rows.back().at_least < tail) rows = rows.first(rows.size() - 1);
    while (rows.size() > most && rows.front().at_most < tail) rows = rows.subspan(1);
  }
  return rows;
}

std::string chance_bar(double share) {
  constexpr double kWidest = 30;
  std::string bar;
  for (long left = std::lround(kWidest * share); left > 0; --left) bar += "█";
  return bar;
}

// Whole numbers in full, and others in the fewest digits that tell the neighbours apart.
int digits_to_tell_apart(std::span<const DistributionRow> rows) {
  int digits = 6;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    while (digits < 17 &&
           rounded_text(rows[i - 1].value, digits) == rounded_text(rows[i].value, digits)) {
      ++digits;
    }
  }
  return digits;
}

// 3 * 0.1 is just above 0.3, which decides a comparison with it, so it must not read as 0.3.
std::string row_value_text(double value, int digits) {
  const std::string text = rounded_text(value, digits);
  const double error = std::abs(parse_number(text).value_or(value) - value);
  return error > 0 && error < 1e-12 * std::abs(value) ? number_text(value) : text;
}

class DistributionTables final : public Section {
 public:
  DistributionTables(const RunFacts& run, const SizeBudget& budget, Spelling spelling)
      : run_(run), budget_(budget), spelling_(spelling) {}

  void add(const CaseResult& result) override {
    has_outputs_ = has_outputs_ || !result.outputs.empty();
    for (const OutputResult& output : result.outputs) {
      if (output.kind != OutputKind::kMean || ++tables_ > budget_.distributions) continue;
      if (tables_ == 1) blocks_.emplace_back(Heading{"Distributions"});
      const std::string name = name_in_run(run_, result.scenario, result.id);
      blocks_.push_back(distribution_block(run_.cases == 1 ? "" : name, output, result,
                                           budget_.distribution_rows, spelling_));
    }
  }

  std::vector<Block> finish() override {
    if (tables_ == 0 && has_outputs_) {
      blocks_.emplace_back(Paragraph{
          "No output is a number, so " + spelling_({"distribution"}) + " has no table to show.",
          Tone::kDoubtful});
    } else if (tables_ > budget_.distributions) {
      blocks_.emplace_back(
          Paragraph{fmt::format("Left out: {}. {} picks a case, and {} lists each.",
                                counted(tables_ - budget_.distributions, "more table"),
                                spelling_({"case"}), spelling_({"all"})),
                    Tone::kFaint});
    }
    return std::move(blocks_);
  }

 private:
  const RunFacts& run_;
  const SizeBudget& budget_;
  Spelling spelling_;
  bool has_outputs_ = false;
  std::uint64_t tables_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace

Block distribution_block(const std::string& label, const OutputResult& output,
                         const CaseResult& result, std::uint64_t most_rows, Spelling spelling) {
  const DistributionTable found = distribution_table(output);
  const std::string name = labelled(label, output.name);
  if (found.rows.empty()) {
    const bool never_held = output.given_chance == 0.0 || result.trials > 0;
    return Paragraph{name + (never_held ? " has no table, since its `given` never held."
                                        : " has no exact table. Ask for some " +
                                              spelling({"trials"}) + " to see a sample's."),
                     Tone::kDoubtful};
  }
  const bool is_exact = found.basis == Basis::kExact;
  Table table{.columns = {{"value", Align::kRight},
                          {"chance", Align::kRight},
                          {"at_least", Align::kRight},
                          {"at_most", Align::kRight},
                          {""}},
              .caption = fmt::format("{} ({}{})", name, is_exact ? "exact" : "simulated",
                                     result.is_cut_off() ? ", but trials are cut off" : ""),
              .is_snug = true};
  const auto chance = [&](double value) {
    return Cell{estimate_text(value, OutputKind::kRate, found.basis, false), value};
  };
  const std::span rows = rows_worth_showing(found.rows, most_rows);
  const std::size_t stride = (rows.size() - 1) / most_rows + 1;
  const int digits = digits_to_tell_apart(rows);
  double tallest = 0;
  for (std::size_t first = 0; first < rows.size(); first += stride) {
    const std::span part = rows.subspan(first, std::min(stride, rows.size() - first));
    double sum = 0;
    for (const DistributionRow& row : part) sum += row.chance;
    std::string values = row_value_text(part.front().value, digits);
    if (part.size() > 1) values += " to " + row_value_text(part.back().value, digits);
    table.rows.push_back({{values, part.front().value},
                          chance(sum),
                          chance(part.front().at_least),
                          chance(part.back().at_most)});
    tallest = std::max(tallest, sum);
  }
  for (TableRow& row : table.rows) {
    row.push_back({chance_bar(row[1].value.value_or(0) / tallest), {}, Tone::kFaint});
  }
  if (found.bin_width > 0) {
    table.rows.push_back({note_cell(fmt::format(
        "A row stands for a bin {} wide that starts at its value, and at_most runs to its end.",
        rounded_text(found.bin_width)))});
  }
  if (stride > 1 || rows.size() < found.rows.size()) {
    table.rows.push_back({note_cell(fmt::format(
        "{}{}{} lists all {}.", rows.size() < found.rows.size() ? "Far tails are left out. " : "",
        stride > 1 ? "Neighbouring values share a row. " : "", spelling({"all"}),
        counted(found.rows.size(), "row")))});
  }
  return table;
}

std::unique_ptr<Section> distribution_tables(const RunFacts& run, const SizeBudget& budget,
                                             Spelling spelling) {
  return std::make_unique<DistributionTables>(run, budget, spelling);
}

}  // namespace truehit::report
