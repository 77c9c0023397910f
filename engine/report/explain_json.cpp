// The answer of `explain`, as JSON.
#include <array>
#include <string_view>

#include "engine/commands/names.h"
#include "engine/commands/run/result_file/write.h"
#include "engine/report/reports.h"
#include "engine/text/json_writer.h"

namespace truehit {
namespace {

constexpr auto kStepNames =
    std::to_array<std::string_view>({"draw", "assign", "call", "return", "output"});

void write_term(JsonWriter& json, const Term& term) {
  json.new_line().open_object().field("name", term.name).field("output", term.is_output);
  json.field("kind", name_of(term.kind)).field("basis", name_of(term.basis));
  json.field("value", term.fixed).field("mean", term.mean).field("differs", term.differs);
  if (term.refuted_formula) json.field("formula", term.refuted_formula);
  if (term.kind == OutputKind::kShares) {
    json.key("shares").open_object();
    for (const Share& share : term.shares) json.field(share.choice, share.figure.best());
    json.close_object();
  }
  if (term.distribution && !term.fixed)
    write_distribution(json.key("distribution"), *term.distribution);
  json.close_object();
}

void write_parts(JsonWriter& json, const ShownValue& value) {
  const bool is_record = value.kind == ValueKind::kRecord;
  is_record ? json.open_object() : json.open_array();
  for (const ShownValue& part : value.parts) {
    if (is_record) json.key(part.field);
    if (is_scalar(part.kind)) {
      json.value(part.scalar);
    } else {
      write_parts(json, part);
    }
  }
  is_record ? json.close_object() : json.close_array();
}

// The fields that give a list or a record.
void write_list(JsonWriter& json, const ShownValue& value) {
  write_parts(json.key(value.kind == ValueKind::kRecord ? "record" : "list"), value);
  json.field("length", value.length).field("shortened", value.is_shortened());
}

// A function's name may hold a scalar in one call and a list in another.
void write_inner_term(JsonWriter& json, const InnerTerm& term) {
  json.open_object().field("name", term.name).key("values").open_array();
  for (const ShownValue& value : term.values) {
    if (is_scalar(value.kind)) json.value(value.scalar);
  }
  json.close_array().key("lists").open_array();
  for (const ShownValue& value : term.values) {
    if (is_scalar(value.kind)) continue;
    write_list(json.open_object(), value);
    json.close_object();
  }
  json.close_array().field("more", term.has_more).close_object();
}

void write_step(JsonWriter& json, const TraceStep& step) {
  json.open_object().field("kind", kStepNames.at(static_cast<std::size_t>(step.kind)));
  json.field("place", step.place).field("depth", step.depth).field("name", step.name).key("value");
  step.value&& is_scalar(step.value->kind) ? json.value(step.value->scalar) : json.null();
  if (step.value && !is_scalar(step.value->kind)) write_list(json, *step.value);
  if (step.roll_count > 0) {
    json.key("rolls").values(step.rolls).field("length", step.roll_count);
    json.field("shortened", step.rolls.size() < step.roll_count);
  }
  json.close_object();
}

void write_traced_trials(JsonWriter& json, const TracedTrials& traced) {
  json.new_line().key("lists").open_array();
  for (const ListTerm& list : traced.lists) {
    write_list(json.open_object().field("name", list.name).field("fixed", list.is_fixed),
               list.value);
    json.close_object();
  }
  json.close_array();
  json.new_line().field("watched_trials", traced.trials).key("inner_terms").open_array();
  for (const InnerTerm& term : traced.inner_terms) write_inner_term(json, term);
  json.close_array().new_line().key("roundings").open_array();
  for (const NearStep& near : traced.near_steps) {
    json.open_object().field("place", near.place).field("function", near.function);
    json.field("argument", near.argument).field("result", near.result).field("near", near.step);
    json.field("result_there", near.intended).field("trials", near.trials).close_object();
  }
  json.close_array().key("traces").open_array();
  for (const Trace& trace : traced.traces) {
    json.new_line().open_object().key("steps").open_array();
    for (const TraceStep& step : trace.steps) write_step(json, step);
    json.close_array().field("omitted", trace.omitted).close_object();
  }
  json.close_array();
}

}  // namespace

void write_json(std::ostream& out, const ExplainResult& result, const ReportOptions& /*options*/) {
  JsonWriter json(out);
  json.open_object().field("format", kJsonFormat).key("cases").open_array();
  for (const Explanation& explanation : result.cases) {
    json.new_line().open_object().field("id", explanation.id);
    write_inputs(json.key("inputs"), explanation.inputs);
    write_inputs(json.key("unread"), explanation.unread);
    write_inputs(json.key("defaults"), explanation.defaults);
    json.field("trials", explanation.trials).field("cut_off", explanation.cut_off);
    if (explanation.trials_lowered) json.field("trials_lowered", true);
    json.key("terms").open_array();
    for (const Term& term : explanation.terms) write_term(json, term);
    write_traced_trials(json.close_array(), explanation.traced);
    json.close_object();
  }
  json.close_array().close_object().finish();
}

}  // namespace truehit
