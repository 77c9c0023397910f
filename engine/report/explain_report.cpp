// The answer of `explain`, as a document.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "engine/commands/names.h"
#include "engine/report/figure_text.h"
#include "engine/report/reports.h"
#include "engine/report/run/findings.h"
#include "engine/text/number_format.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

constexpr std::size_t kMostValuesListed = 4;  // past these, a histogram reads better
constexpr std::size_t kWidestInput = 40;      // a wider list is given by its length

std::string named_input_text(const NamedInput& input) {
  if (const auto* scalar = std::get_if<ScalarValue>(&input.value)) return value_text(*scalar);
  const std::size_t length = std::get<PlainList>(input.value).size();
  const std::string whole = plain_text(input.value);
  return length > 0 && whole.size() <= kWidestInput ? whole : counted(length, "item");
}

// A term's figure, and then its distribution. Whatever is sampled starts with "~".
std::vector<Cell> term_cells(const Term& term) {
  if (term.fixed) return {{value_text(*term.fixed), term.mean}};
  if (term.basis == Basis::kNothing) return {{"none"}};
  const auto text = [&](double value) {
    return estimate_text(value, term.kind, term.basis, term.is_rounded);
  };
  std::vector<std::string> parts;
  parts.reserve(term.shares.size());
  for (const Share& share : term.shares) {
    parts.push_back(share.choice + ' ' + text(share.figure.best().value_or(0)));
  }
  if (term.distribution && term.distribution->table.size() <= kMostValuesListed) {
    for (const Outcome& entry : term.distribution->table) {
      parts.push_back(rounded_text(entry.value) + ": " + percent_text(entry.probability, 3));
    }
  }
  std::string detail = fmt::to_string(fmt::join(parts, ", "));
  if (term.distribution && detail.empty()) {
    detail = distribution_text(*term.distribution);
    if (!detail.empty() && term.distribution->table.empty()) detail.insert(0, "~ ");
  }
  if (term.basis == Basis::kFormula)
    detail += detail.empty() ? "by its formula" : "; the mean is by its formula";
  if (!term.mean) return {{"varies"}, {detail}};
  const std::string label = term.kind == OutputKind::kMean ? "mean " : "";
  return {{label + text(*term.mean), term.mean}, {detail}};
}

Table inputs_table(const Explanation& explanation) {
  Table table{{{"input"}, {"value", Align::kRight}, {"from"}}};
  const auto add = [&](const std::vector<NamedInput>& inputs, const Cell& origin) {
    for (const NamedInput& input : inputs) {
      table.rows.push_back({{input.name}, {named_input_text(input)}, origin});
    }
  };
  add(explanation.inputs, {"the case"});
  add(explanation.unread, {.text = "the case, but never read", .tone = Tone::kDoubtful});
  add(explanation.defaults, {.text = "default", .tone = Tone::kFaint});
  return table;
}

TableRow term_row(const Term& term) {
  TableRow row = term_cells(term);
  row.insert(row.begin(),
             term.is_output ? Cell{"output " + term.name, {}, Tone::kStrong} : Cell{term.name});
  return row;
}

// A list is too wide for the column of values.
TableRow list_row(const ListTerm& list) {
  const std::string text = shown_text(list.value);
  if (!list.is_fixed) return {{list.name}, {"varies"}, {"such as " + text}};
  const bool is_record = list.value.kind == ValueKind::kRecord;
  return {{list.name}, {is_record ? "a record" : counted(list.value.length, "item")}, {text}};
}

struct TermRow {
  TableRow cells;
  Basis basis = Basis::kNothing;
  const Term* term = nullptr;  // none for a list
};

// The terms and the lists together, in the rule's order.
std::vector<TermRow> term_rows(const Explanation& explanation) {
  std::vector<TermRow> rows;
  const std::vector<ListTerm>& lists = explanation.traced.lists;
  auto list = lists.begin();
  for (std::size_t index = 0;; ++index) {
    for (; list != lists.end() && list->terms_above == index; ++list) {
      rows.push_back({list_row(*list), list->is_fixed ? Basis::kExact : Basis::kSimulation});
    }
    if (index == explanation.terms.size()) return rows;
    const Term& term = explanation.terms[index];
    rows.push_back({term_row(term), term.basis, &term});
  }
}

Table terms_table(const Explanation& explanation) {
  Table table{{{"term"}, {"value", Align::kRight}, {"distribution"}}};
  for (TermRow& row : term_rows(explanation)) table.rows.push_back(std::move(row.cells));
  return table;
}

Table inner_terms_table(const TracedTrials& traced) {
  Table table{{{"inner term"}, {"values seen"}}};
  for (const InnerTerm& term : traced.inner_terms) {
    std::vector<std::string> values(term.values.size());
    std::ranges::transform(term.values, values.begin(), shown_text);
    if (term.has_more) values.emplace_back("...");
    table.rows.push_back({{term.name}, {fmt::to_string(fmt::join(values, ", "))}});
  }
  return table;
}

// What follows a draw's name, as in "rolls 6 + 6 + 2 = 14".
std::string drawn_text(const TraceStep& step, const std::string& value) {
  if (step.function == ListFunction::kPick) return " picks " + value;
  if (step.function == ListFunction::kDeal) return " deals " + value;
  if (step.roll_count < 2) return " rolls " + value;
  const std::size_t hidden = step.roll_count - step.rolls.size();
  std::vector<std::string> rolls(step.rolls.size());
  std::ranges::transform(step.rolls, rolls.begin(), [](double roll) { return number_text(roll); });
  if (hidden > 0) rolls.push_back("... " + count_text(hidden) + " more");
  return fmt::format(" rolls {} = {}", fmt::join(rolls, " + "), value);
}

Table trace_table(const Trace& trace) {
  Table table{{{"line"}, {"step"}}};
  for (std::size_t index = 0; index < trace.steps.size(); ++index) {
    const TraceStep& step = trace.steps[index];
    const std::string value = step.value ? shown_text(*step.value) : "";
    std::string text;
    for (std::size_t level = 0; level < step.depth; ++level) text += "| ";
    switch (step.kind) {
      case TraceStep::Kind::kDraw: text += step.name + drawn_text(step, value); break;
      case TraceStep::Kind::kAssign: text += step.name + " = " + value; break;
      case TraceStep::Kind::kCall: text += step.name + "()"; break;
      case TraceStep::Kind::kReturn: text += step.name + "() gives " + value; break;
      case TraceStep::Kind::kOutput: text += "output " + step.name + " = " + value; break;
    }
    // A call in which nothing happens needs one line only.
    if (step.kind == TraceStep::Kind::kReturn &&
        trace.steps[index - 1].kind == TraceStep::Kind::kCall) {
      table.rows.pop_back();
    }
    table.rows.push_back({{step.place, {}, Tone::kFaint}, {text}});
  }
  if (trace.omitted > 0)
    table.rows.push_back({{}, {counted(trace.omitted, "step") + " not shown"}});
  return table;
}

Paragraph near_step_warning(const NearStep& near, std::uint64_t trials) {
  const std::string often = near.trials == trials
                                ? "every trial"
                                : count_text(near.trials) + " of " + counted(trials, "trial");
  const std::string effect = near.matters()
                                 ? fmt::format("so it gives {}, not {}", number_text(near.result),
                                               number_text(near.intended))
                                 : "though that leaves its result as it is";
  return {fmt::format("{}: in {}, {} gets {}, within rounding error of {}, {}.", near.place, often,
                      near.function, number_text(near.argument), number_text(near.step), effect),
          near.matters() ? Tone::kDoubtful : Tone::kFaint};
}

std::string cut_off_warning(const Explanation& explanation) {
  return "A loop's limit cuts trials off, which biases these figures: " +
         explanation.cut_off_advice + '.';
}

std::string difference_text(const Term& term) {
  if (!term.refuted_formula) {
    return "The exact value and the trials of " + term.name +
           " do not agree. Run the case to see them.";
  }
  return fmt::format("The formula of {} gives {}, which does not agree with its {}.", term.name,
                     quantity_text(*term.refuted_formula, term.kind),
                     term.basis == Basis::kExact ? "exact value" : "trials");
}

// All that is wrong with a case's figures.
std::vector<std::string> explanation_warnings(const Explanation& explanation) {
  std::vector<std::string> lines;
  for (const Term& term : explanation.terms) {
    if (term.differs) lines.push_back(difference_text(term));
  }
  if (explanation.cut_off) lines.push_back(cut_off_warning(explanation));
  return lines;
}

// Empty unless the default trials were lowered.
std::string lowered_note(const Explanation& explanation, Spelling spelling) {
  if (!explanation.trials_lowered) return {};
  return report::lowered_trials_text("to " + count_text(explanation.trials)).spelled(spelling);
}

void add_data(const Explanation& explanation, const std::string& lowered, Table& data) {
  for (TermRow& term : term_rows(explanation)) {
    std::vector<std::string> warnings;
    if (term.term != nullptr && term.term->differs) warnings.push_back(difference_text(*term.term));
    if (explanation.cut_off) warnings.push_back(cut_off_warning(explanation));
    if (!lowered.empty()) warnings.push_back(lowered);
    TableRow& row = data.rows.emplace_back(std::move(term.cells));
    row.insert(row.begin(), {explanation.id});
    row.resize(data.columns.size() - 2);
    row.push_back({std::string(name_of(term.basis))});
    row.push_back({fmt::to_string(fmt::join(warnings, " "))});
  }
}

void add_explanation(const Explanation& explanation, const std::string& lowered,
                     std::vector<Block>& blocks) {
  const TracedTrials& traced = explanation.traced;
  const auto add_table = [&](Table table) {
    if (!table.rows.empty()) blocks.emplace_back(std::move(table));
  };
  add_table(inputs_table(explanation));
  add_table(terms_table(explanation));
  const bool sampled = std::ranges::any_of(explanation.terms, [](const Term& term) {
    return term.basis == Basis::kSimulation ||
           (term.distribution && term.distribution->table.empty() && term.distribution->sampled);
  });
  const bool by_formula = std::ranges::count(explanation.terms, Basis::kFormula, &Term::basis) > 0;
  if (sampled) {
    blocks.emplace_back(Paragraph{"~ is sampled from " + counted(explanation.trials, "trial") +
                                      (by_formula ? "." : ". The rest is exact."),
                                  Tone::kFaint});
  }
  if (!lowered.empty()) blocks.emplace_back(Paragraph{lowered, Tone::kDoubtful});
  for (const std::string& line : explanation_warnings(explanation)) {
    blocks.emplace_back(Paragraph{line, Tone::kBad});
  }
  add_table(inner_terms_table(traced));
  for (const NearStep& near : traced.near_steps) {
    blocks.emplace_back(near_step_warning(near, traced.trials));
    blocks.emplace_back(Listing{near.source});
  }
  for (std::size_t index = 0; index < traced.traces.size(); ++index) {
    blocks.emplace_back(Heading{fmt::format("Trial {}", index + 1)});
    add_table(trace_table(traced.traces[index]));
  }
}

}  // namespace

Document document_of(const ExplainResult& result, const ReportOptions& options) {
  const std::vector<Explanation>& cases = result.cases;
  Document document{.title = cases.size() == 1 ? cases.front().id : counted(cases.size(), "case")};
  Table data{{{"case"}, {"term"}, {"value"}, {"distribution"}, {"basis"}, {"warning"}}};
  for (const Explanation& explanation : cases) {
    if (cases.size() > 1) document.blocks.emplace_back(Heading{explanation.id});
    const std::string lowered = lowered_note(explanation, options.spelling);
    add_explanation(explanation, lowered, document.blocks);
    add_data(explanation, lowered, data);
    const std::vector<std::string> warnings = explanation_warnings(explanation);
    document.checks.push_back(
        {"truehit", explanation.id,
         warnings.empty() ? JunitCheck::Outcome::kPassed : JunitCheck::Outcome::kFailed,
         fmt::to_string(fmt::join(warnings, "\n"))});
    if (!lowered.empty()) {
      document.checks.push_back({"truehit", explanation.id + ": the default trials are rolled",
                                 JunitCheck::Outcome::kSkipped, lowered});
    }
  }
  document.data = std::move(data);
  return document;
}

}  // namespace truehit
