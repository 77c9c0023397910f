// How far a run's figures move as their uncertain constants do.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/report/figure_text.h"
#include "engine/report/run/sections.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit::report {
namespace {

std::string figure_range_text(const FigureRange& range, const UncertainFigure& figure) {
  const auto end = [&](std::optional<double> value) {
    if (!value) return std::string("unbounded");
    const bool is_unshown = figure.kind != OutputKind::kMean && figure.basis != Basis::kExact &&
                            (value == 0.0 || value == 1.0);
    return is_unshown ? estimate_text(*value, figure.kind, figure.basis, true)
                      : quantity_text(*value, figure.kind);
  };
  return end(range.low) + " to " + end(range.high);
}

std::string causes_text(const UncertainFigure& figure) {
  std::vector<std::string> causes;
  for (const ConstantEffect& effect : figure.effects) {
    std::string& text = causes.emplace_back(effect.name);
    if (figure.effects.size() > 1) text += " (" + figure_range_text(effect.range, figure) + ')';
    if (!effect.settles) text += ", still moving at its limit";
  }
  return causes.empty() ? "several together" : fmt::to_string(fmt::join(causes, "; "));
}

class UncertaintyTable final : public Section {
 public:
  UncertaintyTable(std::uint64_t most_rows, Spelling spelling)
      : most_rows_(most_rows), spelling_(spelling) {}

  void add(const CaseResult& result) override {
    if (!result.uncertainty) return;
    ++cases_;
    refused_ += result.uncertainty->refused;
    cut_off_ += result.uncertainty->cut_off;
    if (const auto fewest = result.uncertainty->trials_lowered_to) {
      fewest_trials_ = std::min(*fewest, fewest_trials_.value_or(*fewest));
    }
    if (advice_.empty()) advice_ = result.uncertainty->cut_off_advice;
    for (const UncertainConstant& constant : result.uncertainty->constants) {
      const auto is_same = [&](const UncertainConstant& other) {
        return other.name == constant.name && other.within == constant.within &&
               other.held == constant.held;
      };
      if (std::ranges::none_of(constants_, is_same)) constants_.push_back(constant);
    }
    std::vector<TableRow> rows;
    for (const UncertainFigure& figure : result.uncertainty->figures) {
      const bool simulated = figure.basis == Basis::kSimulation;
      simulated_ = simulated_ || simulated;
      if (figure.joint.width() == 0) continue;
      const std::string mark = simulated ? "~" : "";
      rows.push_back({{rows.empty() ? result.id : ""},
                      {figure.choice.empty() ? figure.output : figure.output + ' ' + figure.choice},
                      {estimate_text(figure.value, figure.kind, figure.basis, true), figure.value},
                      {mark + figure_range_text(figure.joint, figure)},
                      {causes_text(figure)}});
    }
    const bool has_free =
        !std::ranges::all_of(result.uncertainty->constants, &UncertainConstant::held);
    if (has_free && result.uncertainty->figures.empty()) {
      ++blank_;
    } else if (rows.empty()) {
      ++steady_;
    } else if (rows_.size() < most_rows_) {
      rows_.insert(rows_.end(), rows.begin(), rows.end());
    } else {
      ++unlisted_;
    }
  }

  std::vector<Block> finish() override {
    if (cases_ == 0) return {};
    Table table{{{"case"},
                 {"output"},
                 {"value", Align::kRight},
                 {"range", Align::kRight},
                 {"moved by, most first"}},
                rows_};
    for (const std::string& remark : remarks()) table.rows.push_back({note_cell(remark)});
    return {Heading{"Uncertainty"}, std::move(table)};
  }

 private:
  std::vector<std::string> remarks() const {
    if (constants_.empty()) return {"No case reads a constant that has a `within` range."};
    std::vector<std::string> free;
    std::vector<std::string> held;
    for (const UncertainConstant& constant : constants_) {
      (constant.held ? held : free)
          .push_back(constant.name + ' ' + range_text(constant.within.low, constant.within.high));
    }
    std::vector<std::string> lines;
    if (!free.empty()) lines.push_back(fmt::format("Moved: {}", fmt::join(free, ", ")));
    if (!held.empty()) lines.push_back(fmt::format("Held where set: {}", fmt::join(held, ", ")));
    if (steady_ > 0) lines.push_back("No result moves in " + counted(steady_, "case") + '.');
    if (blank_ > 0)
      lines.push_back("There is no sound figure to move in " + counted(blank_, "case") + '.');
    if (unlisted_ > 0)
      lines.push_back(spelling_({"all"}) + " lists " + counted(unlisted_, "more case") + '.');
    if (refused_ > 0) {
      lines.push_back("Left out: " + counted(refused_, "point") +
                      " that the rule refuses, or at which a figure has no value.");
    }
    if (cut_off_ > 0) {
      lines.push_back("A loop's limit cuts trials off at " + counted(cut_off_, "point") +
                      ". Those are left out, so the true ranges may be wider. To include them, " +
                      advice_ + '.');
    }
    if (fewest_trials_) {
      lines.push_back("Some points have as few as " + counted(*fewest_trials_, "trial") +
                      ", since a loop with no `limit` makes them long.");
    }
    if (simulated_) lines.emplace_back("~ is simulated: a move within its noise does not show.");
    return lines;
  }

  std::uint64_t most_rows_;
  Spelling spelling_;
  std::vector<TableRow> rows_;
  std::vector<UncertainConstant> constants_;
  std::uint64_t cases_ = 0;
  std::uint64_t steady_ = 0;  // cases in which nothing moves
  std::uint64_t blank_ = 0;   // cases that are cut off, or neither solved nor rolled
  std::uint64_t unlisted_ = 0;
  std::uint64_t refused_ = 0;
  std::uint64_t cut_off_ = 0;
  std::string advice_;
  std::optional<std::uint64_t> fewest_trials_;
  bool simulated_ = false;
};

}  // namespace

std::unique_ptr<Section> uncertainty_table(std::uint64_t most_rows, Spelling spelling) {
  return std::make_unique<UncertaintyTable>(most_rows, spelling);
}

}  // namespace truehit::report
