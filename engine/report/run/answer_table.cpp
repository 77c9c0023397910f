// The best value of every figure of a few cases, with none of the checks.
#include <algorithm>

#include "engine/report/figure_text.h"
#include "engine/report/run/findings.h"
#include "engine/report/run/sections.h"

namespace truehit::report {
namespace {

class AnswerTable final : public Section {
 public:
  explicit AnswerTable(const ScenarioFacts& scenario) : scenario_(scenario) {}

  void add(const CaseResult& result) override {
    cases_.push_back(case_label(result.id, scenario_.name));
    std::size_t place = 0;
    const auto add_cell = [&](const std::string& name, const Figure& figure, OutputKind kind,
                              bool occurs) {
      if (place == figures_.size()) figures_.push_back({name});
      FigureCells& cells = figures_[place++];
      cells.occurs = cells.occurs || occurs;
      cells.by_case.resize(cases_.size());
      cells.by_case.back() = result.is_cut_off() ? Cell{"cut off", {}, Tone::kBad}
                                                 : Cell{best_text(figure, kind), figure.best()};
    };
    for (const OutputResult& output : result.outputs) {
      if (output.shares.empty()) add_cell(output.name, output.figure, output.kind, true);
      for (const Share& share : output.shares) {
        add_cell(output.name + " = " + share.choice, share.figure, output.kind, can_occur(share));
      }
    }
    failed_.push_back(!result.passed());
  }

  // The longer of the two lists runs down the page.
  std::vector<Block> finish() override {
    std::erase_if(figures_, [](const FigureCells& figure) { return !figure.occurs; });
    if (figures_.empty()) return {};
    for (FigureCells& figure : figures_) figure.by_case.resize(cases_.size());
    const auto case_name = [&](std::size_t i) {
      if (cases_[i].empty()) return std::string("value");
      return failed_[i] ? cases_[i] + " (failed)" : cases_[i];
    };
    Table table;
    if (figures_.size() > cases_.size() || cases_.size() == 1) {
      table.columns.push_back({"output"});
      for (std::size_t i = 0; i < cases_.size(); ++i) {
        table.columns.push_back({case_name(i), Align::kRight});
      }
      for (const FigureCells& figure : figures_) {
        TableRow& row = table.rows.emplace_back(figure.by_case);
        row.insert(row.begin(), {figure.name});
      }
    } else {
      table.columns.push_back({"case"});
      for (std::size_t i = 0; i < cases_.size(); ++i) table.rows.push_back({{case_name(i)}});
      for (const FigureCells& figure : figures_) {
        table.columns.push_back({figure.name, Align::kRight});
        for (std::size_t i = 0; i < cases_.size(); ++i) table.rows[i].push_back(figure.by_case[i]);
      }
    }
    table.is_snug = true;
    return {std::move(table)};
  }

 private:
  struct FigureCells {
    std::string name;
    bool occurs = false;
    std::vector<Cell> by_case;
  };

  const ScenarioFacts& scenario_;
  std::vector<std::string> cases_;
  std::vector<bool> failed_;
  std::vector<FigureCells> figures_;
};

}  // namespace

std::unique_ptr<Section> answer_table(const ScenarioFacts& scenario) {
  return std::make_unique<AnswerTable>(scenario);
}

}  // namespace truehit::report
