#include "engine/commands/run/result_file/write.h"

#include <algorithm>
#include <array>

#include "engine/commands/names.h"
#include "engine/commands/run/distribution_table.h"
#include "engine/commands/run/ranking.h"
#include "engine/evaluate/summary.h"
#include "engine/methods/tally/abridged.h"
#include "engine/text/number_format.h"

namespace truehit {
namespace {

void write_uncertainty(JsonWriter& json, const Uncertainty& uncertainty) {
  json.key("uncertainty").open_object().key("constants").open_object();
  for (const UncertainConstant& constant : uncertainty.constants) {
    json.key(constant.name).open_object().field("value", constant.value);
    json.key("within").values(std::array{constant.within.low, constant.within.high});
    json.field("held", constant.held).close_object();
  }
  json.close_object().key("figures").open_array();
  for (const UncertainFigure& figure : uncertainty.figures) {
    json.open_object().field("of", figure.output).field_if_any("choice", figure.choice);
    json.field("basis", name_of(figure.basis)).field("value", figure.value);
    json.field("low", figure.joint.low).field("high", figure.joint.high).key("most");
    figure.effects.empty() ? json.null() : json.value(figure.effects.front().name);
    json.key("alone").open_array();
    for (const ConstantEffect& effect : figure.effects) {
      json.open_object().field("constant", effect.name).field("low", effect.range.low);
      json.field("high", effect.range.high).field("settles", effect.settles).close_object();
    }
    json.close_array().close_object();
  }
  json.close_array().field("refused", uncertainty.refused);
  if (uncertainty.trials_lowered_to)
    json.field("trials_lowered_to", *uncertainty.trials_lowered_to);
  json.field("cut_off", uncertainty.cut_off).close_object();
}

void write_interval(JsonWriter& json, const std::optional<Interval>& interval) {
  interval ? json.values(std::array{interval->low, interval->high}) : json.null();
}

void write_comparison(JsonWriter& json, const std::optional<Comparison>& comparison) {
  if (!comparison) {
    for (const char* name : {"test", "p_value", "z", "resolution"}) json.key(name).null();
    return;
  }
  json.field("test", name_of(comparison->test)).field("p_value", comparison->p_value);
  json.field("z", comparison->z).field("resolution", comparison->resolution);
}

void write_figure(JsonWriter& json, const Figure& figure) {
  json.field("empirical", figure.empirical);
  write_interval(json.key("interval"), figure.interval);
  if (figure.approximate_interval) json.field("approximate_interval", true);
  json.field("exact", figure.exact);
}

// A field of shares is an object with a member for each choice, or else null.
void write_shares(JsonWriter& json, const std::vector<Share>& shares) {
  const auto by_choice = [&](std::string_view name, auto member, const auto& write) {
    if (shares.empty() || !(shares.front().figure.*member)) {
      json.key(name).null();
      return;
    }
    json.key(name).open_object();
    for (const Share& share : shares) write(json.key(share.choice), share.figure.*member);
    json.close_object();
  };
  const auto write_number = [](JsonWriter& to, std::optional<double> number) { to.value(number); };
  json.key("counts").open_object();
  for (const Share& share : shares) json.field(share.choice, share.count);
  json.close_object();
  by_choice("empirical", &Figure::empirical, write_number);
  by_choice("interval", &Figure::interval, write_interval);
  by_choice("exact", &Figure::exact, write_number);
  by_choice("choice_tests", &Figure::comparison, [](JsonWriter& to, const auto& comparison) {
    write_comparison(to.open_object(), comparison);
    to.close_object();
  });
}

void write_distribution_summary(JsonWriter& json, const DistributionSummary& summary) {
  json.field("sd", summary.deviation).field("min", summary.lowest).field("max", summary.highest);
  json.key("quantiles").open_object();
  for (const double level : kQuantileLevels) {
    const auto known = std::ranges::find(summary.quantiles, level, &Quantile::level);
    json.key(plain_percent_text(level));
    known == summary.quantiles.end() ? json.null() : json.value(known->value);
  }
  json.close_object();
}

void write_histogram(JsonWriter& json, const Histogram& histogram) {
  json.field("bin_width", histogram.width()).key("counts").open_array();
  for (const Histogram::Bin& bin : histogram.bins()) {
    json.open_array().value(bin.value).value(bin.count).close_array();
  }
  json.close_array();
  if (histogram.width() == 0) return;
  const Histogram kept = abridged(histogram);
  if (kept.cells().empty()) return;
  json.key("spans").open_array();
  for (const FineCell& span : kept.cells()) {
    json.open_array().value(span.lowest).value(span.highest).value(span.count).close_array();
  }
  json.close_array();
}

void write_table(JsonWriter& json, const DistributionTable& table) {
  json.field("table_basis", name_of(table.basis)).field("table_bin_width", table.bin_width);
  json.key("table").open_array();
  for (const DistributionRow& row : table.rows) {
    json.open_object().field("value", row.value).field("chance", row.chance);
    json.field("at_least", row.at_least).field("at_most", row.at_most).close_object();
  }
  json.close_array();
}

void write_both_sides(JsonWriter& json, const DistributionResult& distribution) {
  json.key("empirical");
  if (distribution.sampled) {
    write_distribution_summary(json.open_object(), *distribution.sampled);
    write_histogram(json, distribution.histogram);
    json.close_object();
  } else {
    json.null();
  }
  json.key("exact");
  if (distribution.exact) {
    write_distribution_summary(json.open_object(), *distribution.exact);
    json.key("chances").open_array();
    for (const Outcome& entry : distribution.table) {
      json.open_array().value(entry.value).value(entry.probability).close_array();
    }
    json.close_array().close_object();
  } else {
    json.null();
  }
  json.field("p_value", distribution.p_value);
}

void write_output(JsonWriter& json, const OutputResult& output, bool with_table,
                  Spelling spelling) {
  json.key(output.name).open_object().field("kind", name_of(output.kind)).field("n", output.n);
  if (output.kind == OutputKind::kRate) json.field("hits", output.hits);
  if (output.kind == OutputKind::kShares) {
    write_shares(json, output.shares);
  } else {
    write_figure(json, output.figure);
  }
  json.field_if_any("no_exact", output.no_exact.spelled(spelling))
      .field("formula", output.figure.formula);
  if (output.given_chance) json.field("given_chance", output.given_chance);
  write_comparison(json, output.figure.comparison);
  json.field("verdict", name_of(output.verdict));
  if (!output.mismatches.empty()) {
    json.key("mismatches").open_array();
    for (const Mismatch mismatch : output.mismatches) json.value(name_of(mismatch));
    json.close_array();
  }
  if (output.distribution) {
    write_both_sides(json.key("distribution").open_object(), *output.distribution);
    if (with_table) write_table(json, distribution_table(output));
    json.close_object();
  } else if (output.kind == OutputKind::kMean) {
    json.key("distribution").null();
  }
  json.close_object();
}

void write_standing(JsonWriter& json, const std::string& id, const Standing& standing) {
  json.field("id", id).field("basis", name_of(standing.basis)).key("actual");
  standing.basis == Basis::kNothing ? json.null() : json.value(standing.value);
  if (standing.basis == Basis::kSimulation) write_interval(json.key("interval"), standing.range);
  if (standing.approximate) json.field("approximate_interval", true);
}

void write_ranking(JsonWriter& json, const std::string& figure,
                   const std::vector<RankedCase>& ranking) {
  json.new_line().field("sort", figure).key("ranking").open_array();
  for (const RankedCase& ranked : ranking) json.value(ranked.id);
  json.close_array().new_line().key("ranks").open_array();
  for (std::size_t index = 0; index < ranking.size(); ++index) {
    const Standing& own = ranking[index].standing;
    const Standing& first = ranking.front().standing;
    write_standing(json.new_line().open_object(), ranking[index].id, own);
    json.field("behind", own.is_sound() ? std::optional(first.distance_to(own)) : std::nullopt);
    if (index > 0) {
      json.field("gap_to_first", name_of(gap_between(first, own)));
      json.field("gap_to_previous", name_of(gap_between(ranking[index - 1].standing, own)));
    }
    json.close_object();
  }
  json.close_array();
}

void write_claim(JsonWriter& json, const ClaimResult& claim) {
  json.open_object().field("of", claim.subject());
  if (claim.value) json.field("value", claim.value);
  const auto write_amount = [&](const std::string& key, std::optional<double> value,
                                const std::string& expression) {
    if (!expression.empty()) {
      json.field(key, expression).field(key + "_value", value);
    } else if (value) {
      json.field(key, value);
    }
  };
  write_amount("is", claim.is, claim.is_text);
  json.field_if_any("about", claim.about);
  write_amount("min", claim.min, claim.min_text);
  write_amount("max", claim.max, claim.max_text);
  if (const std::optional<OtherCase>& other = claim.other) {
    json.field(other->is_claimed_lower ? "above" : "below", other->name);
    write_standing(json.key("other").open_object(), other->id, other->standing);
    json.field_if_any("error", other->error).field("gap", name_of(other->gap)).close_object();
  }
  if (claim.expect_refuted) json.field("expect", "refuted");
  json.field_if_any("note", claim.note);
  json.field("basis", name_of(claim.basis)).field("actual", claim.actual);
  if (claim.interval) write_interval(json.key("interval"), claim.interval);
  if (claim.approximate) json.field("approximate_interval", true);
  json.field("verdict", name_of(claim.verdict)).field("passed", claim.passed()).close_object();
}

void write_summary(JsonWriter& json, const RunSummary& summary) {
  json.new_line().field("passed", summary.passed()).field("interrupted", summary.interrupted);
  json.new_line().key("summary").open_object();
  json.field("cases", summary.cases).field("failed", summary.failed);
  json.field("errors", summary.errors).field("cut_off", summary.cut_off);
  json.field("agree", summary.agree).field("differ", summary.differ);
  json.field("unchecked", summary.unchecked).field("claims", summary.claims);
  json.field("failed_claims", summary.failed_claims).field("trials", summary.trials);
  if (summary.imprecise > 0) json.field("imprecise", summary.imprecise);
  if (summary.trials_lowered > 0) json.field("trials_lowered", summary.trials_lowered);
  json.close_object();
}

void write_group(JsonWriter& json, const GroupFacts& group, std::uint64_t finished) {
  json.open_object().field("name", group.name).key("sweep").open_array();
  for (const AxisFacts& axis : group.axes) {
    json.open_object().field("input", axis.name).field("size", axis.size).close_object();
  }
  json.close_array().field("cases", group.cases).field("finished", finished).close_object();
}

std::size_t find_or_add(std::vector<const Source*>& sources, const Source& source) {
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i]->name == source.name && sources[i]->text == source.text) return i;
  }
  sources.push_back(&source);
  return sources.size() - 1;
}

class JsonReport final : public ResultSink {
 public:
  JsonReport(std::ostream& out, Spelling spelling) : json_(out), spelling_(spelling) {}

  void begin(const RunFacts& facts) override {
    facts_ = &facts;
    for (const ScenarioFacts& scenario : facts.scenarios) {
      finished_.emplace_back(scenario.groups.size());
    }
    json_.open_object().field("format", kJsonFormat).field("version", facts.version);
    json_.field("engine", name_of(facts.sampler_kind)).field("alpha", facts.alpha);
    json_.field("confidence", facts.confidence).field("tests", facts.tests);
    json_.key("cases").open_array();
  }

  // A case does not name its place in the batch, so it reads the same when it is run alone.
  void add(const CaseResult& result) override {
    ++finished_[result.scenario][result.group];
    json_.new_line().open_object().field("id", result.id).field_if_any("note", result.note);
    write_inputs(json_.key("inputs"), result.inputs);
    json_.field("seed", result.seed).field("trials", result.trials);
    if (result.trials_lowered) json_.field("trials_lowered", true);
    json_.field("cut_off", result.cut_off).field("cut_off_chance", result.cut_off_chance);
    if (result.precision) {
      json_.key("precision").open_object().field("target", result.precision->target);
      json_.field("reached", result.precision->reached).close_object();
    }
    json_.key("outputs").open_object();
    for (const OutputResult& output : result.outputs) {
      write_output(json_, output, facts_->with_distributions, spelling_);
    }
    json_.close_object().key("claims").open_array();
    for (const ClaimResult& claim : result.claims) write_claim(json_, claim);
    json_.close_array().field_if_any("error", result.error);
    if (result.uncertainty) write_uncertainty(json_, *result.uncertainty);
    json_.field("passed", result.passed()).close_object();
  }

  void end(const RunSummary& summary) override {
    json_.close_array();
    write_summary(json_, summary);
    if (!facts_->sorted_by.empty())
      write_ranking(json_, (facts_->lowest_first ? "-" : "") + facts_->sorted_by, summary.ranking);
    json_.new_line().field("seconds", summary.seconds).field("threads", facts_->threads);
    json_.field("resumed_trials", summary.resumed_trials);
    write_scenarios_and_sources();
    json_.close_object().finish();
  }

 private:
  // A file of rule text is written once, however many scenarios use it.
  void write_scenarios_and_sources() {
    std::vector<const Source*> sources;
    json_.new_line().key("scenarios").open_array();
    for (std::size_t i = 0; i < facts_->scenarios.size(); ++i) {
      const ScenarioFacts& scenario = facts_->scenarios[i];
      json_.new_line().open_object().field("name", scenario.name);
      json_.field_if_any("description", scenario.description).field("rule", scenario.rule_name);
      json_.key("sources").open_array();
      for (const Source& source : scenario.rule_text) json_.value(find_or_add(sources, source));
      json_.close_array().key("groups").open_array();
      for (std::size_t j = 0; j < scenario.groups.size(); ++j) {
        write_group(json_, scenario.groups[j], finished_[i][j]);
      }
      json_.close_array().close_object();
    }
    json_.close_array().new_line().key("sources").open_array();
    for (const Source* source : sources) {
      json_.new_line().open_object().field("name", source->name).field("text", source->text);
      json_.close_object();
    }
    json_.close_array();
  }

  JsonWriter json_;
  Spelling spelling_;
  const RunFacts* facts_ = nullptr;
  std::vector<std::vector<std::uint64_t>> finished_;  // by scenario and group
};

}  // namespace

void write_inputs(JsonWriter& json, const std::vector<NamedInput>& inputs) {
  json.open_object();
  for (const NamedInput& input : inputs) write_plain(json.key(input.name), input.value);
  json.close_object();
}

void write_distribution(JsonWriter& json, const DistributionResult& distribution) {
  write_both_sides(json.open_object(), distribution);
  json.close_object();
}

std::unique_ptr<ResultSink> json_report(std::ostream& out, Spelling spelling) {
  return std::make_unique<JsonReport>(out, spelling);
}

}  // namespace truehit
