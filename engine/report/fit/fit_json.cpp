#include <algorithm>
#include <array>

#include "engine/commands/run/result_file/write.h"
#include "engine/report/reports.h"
#include "engine/text/json_writer.h"

namespace truehit {
namespace {

// An open end is infinite, and so is written as null.
void write_ends(JsonWriter& json, std::string_view name, Interval ends) {
  json.key(name).values(std::array{ends.low, ends.high});
}

void write_count_test(JsonWriter& json, const std::string& event, const CountTest& test) {
  json.field("event", event).field("attempts", test.attempts);
  json.field("observed", test.observed).field("expected", test.expected);
  json.field("p_value", test.p_value).field("resolution", test.resolution);
  json.field("passed", !test.refutes()).close_object();
}

void write_totals(JsonWriter& json, const HypothesisFit& fit, bool is_rate) {
  const auto of_each_event = [&](std::string_view name, auto CountTest::*figure) {
    json.key(name);
    if (is_rate) {
      json.value(fit.events.front().total.*figure);
      return;
    }
    json.open_object();
    for (const EventTests& event : fit.events) json.field(event.name, event.total.*figure);
    json.close_object();
  };
  of_each_event("observed", &CountTest::observed);
  of_each_event("expected", &CountTest::expected);
  of_each_event("resolution", &CountTest::resolution);
  json.field("p_value", fit.total_p_value).field("overall_p_value", fit.overall_p_value);
  json.field("log_likelihood", fit.log_likelihood);
}

void write_unknown(JsonWriter& json, const FittedUnknown& unknown) {
  json.new_line().key(unknown.name).open_object().field("estimate", unknown.value);
  write_ends(json, "interval", unknown.interval);
  if (unknown.is_number) {
    write_ends(json, "searched", unknown.searched);
    if (!unknown.unsettled_ends.empty()) json.key("unsettled_ends").values(unknown.unsettled_ends);
    if (unknown.flat_top) write_ends(json, "flat_top", *unknown.flat_top);
  } else {
    json.key("values").open_array();
    for (const ProfilePoint& point : unknown.profile) {
      if (point.fits) json.value(point.value);
    }
    json.close_array();
    json.field("separable", std::ranges::count(unknown.profile, true, &ProfilePoint::fits) == 1);
  }
  json.key("confounded_with").values(unknown.confounded_with).close_object();
}

void write_hypothesis(JsonWriter& json, const HypothesisFit& fit, bool is_rate, Spelling spelling) {
  json.field("name", fit.name).field("passed", !fit.failed);
  json.field("verdict", fit.refuted()     ? "refuted"
                        : fit.undecided() ? "undecided"
                                          : "fits")
      .new_line();
  write_totals(json, fit, is_rate);
  json.new_line().key("groups").open_array();
  for (const EventTests& event : fit.events) {
    for (const GroupTest& group : event.groups) {
      json.new_line().open_object().field("column", group.column).field("value", group.value);
      write_count_test(json, event.name, group.test);
    }
  }
  json.close_array().new_line().key("calibration").open_array();
  for (const EventTests& event : fit.events) {
    for (const CalibrationBin& bin : event.calibration) {
      write_ends(json.new_line().open_object(), "chances", bin.chances);
      write_count_test(json, event.name, bin.test);
    }
  }
  json.close_array().new_line().key("bands").open_array();
  for (const BandTest& band : fit.bands)
    write_count_test(json.new_line().open_object(), band.name, band.test);
  json.close_array().new_line().key("unknowns").open_object();
  for (const FittedUnknown& unknown : fit.unknowns) write_unknown(json, unknown);
  json.close_object().new_line().field("impossible_attempts", fit.impossible_attempts);
  json.key("impossible").open_array();
  for (const ImpossibleRow& row : fit.impossible) {
    json.open_object().field("line", row.line).field("outcome", row.outcome).close_object();
  }
  json.close_array().new_line().key("defaults").open_array();
  for (const FilledInput& input : fit.filled) {
    json.new_line().open_object().field("input", input.name).field_if_any("value", input.value);
    json.field("from", input.is_default ? "rule" : "scenario")
        .field("rows", input.rows)
        .close_object();
  }
  json.close_array().field_if_any("refusal", fit.refusal.spelled(spelling));
  if (!fit.mismatch) return;
  json.key("formula_mismatch").open_object().field("line", fit.mismatch->line);
  json.field("formula", fit.mismatch->formula).field("exact", fit.mismatch->exact).close_object();
}

}  // namespace

void write_json(std::ostream& out, const FitResult& result, const ReportOptions& options) {
  const LogFacts& log = result.log;
  JsonWriter json(out);
  json.open_object().field("format", kJsonFormat).field("version", result.version);
  json.field("log", log.name).field("outcome", result.outcome);
  json.field("alpha", result.alpha).field("confidence", result.confidence).new_line();
  json.field("rows", log.rows).field("attempts", result.attempts);
  json.field("simulated_rows", log.simulated).field("filtered_rows", log.filtered_out);
  json.field("rows_without_outcome", result.rows_without_outcome);
  json.field("title_lines", log.title_lines).field("empty_rows", log.empty_rows);
  json.field("repeated_headers", log.repeated_headers).field("comments", log.comments);
  json.key("sum_lines").values(log.sum_lines).key("given").values(log.given);
  json.key("ignored_columns").values(log.ignored_columns).new_line();
  write_hypothesis(json, result.fit, result.is_rate, options.spelling);
  json.new_line().key("against").open_array();
  for (const RivalFit& comparison : result.against) {
    json.new_line().open_object().field("advantage", comparison.advantage).key("better");
    comparison.advantage == 0
        ? json.null()
        : json.value(comparison.advantage > 0 ? result.fit.name : comparison.rival.name);
    json.field("separable", comparison.separable)
        .field("attempts_needed", comparison.attempts_needed);
    write_hypothesis(json, comparison.rival, result.is_rate, options.spelling);
    json.close_object();
  }
  json.close_array().close_object().finish();
}

}  // namespace truehit
