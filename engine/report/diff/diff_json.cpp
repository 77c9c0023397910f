#include "engine/commands/names.h"
#include "engine/commands/run/result_file/write.h"
#include "engine/report/reports.h"
#include "engine/text/json_writer.h"

namespace truehit {
namespace {

void write_move(JsonWriter& json, const Move& move) {
  json.open_object().field("output", move.output).field("figure", name_of(move.kind));
  if (move.kind == Move::Kind::kShare) json.field("choice", move.choice);
  if (move.kind == Move::Kind::kDistribution) json.field("at", move.at);
  json.field("before", move.before.value).field("after", move.after.value);
  json.field("change", move.change()).field("before_basis", name_of(move.before.basis));
  json.field("after_basis", name_of(move.after.basis));
  if (move.approximate) json.field("approximate", true);
  json.close_object();
}

void write_changes(JsonWriter& json, std::string_view key, const SpooledList<CaseChange>& changes) {
  json.new_line().key(key).open_array();
  for (const CaseChange& change : changes) {
    json.new_line().open_object().field("id", change.id).key("moves").open_array();
    for (const Move& move : change.moves) write_move(json, move);
    json.close_array().key("events").open_array();
    for (const StatusChange& status : change.status_changes) {
      json.open_object().field("event", name_of(status.kind));
      json.field_if_any("output", status.output)
          .field_if_any("detail", status.detail)
          .close_object();
    }
    json.close_array().key("inputs").open_object();
    for (const InputChange& input : change.inputs) {
      json.key(input.name).open_object().field("before", input.before);
      json.field("after", input.after).close_object();
    }
    json.close_object().close_object();
  }
  json.close_array();
}

void write_ids(JsonWriter& json, std::string_view key, const std::vector<std::string_view>& ids) {
  json.new_line().key(key).open_array();
  for (const std::string_view id : ids) json.new_line().value(id);
  json.close_array();
}

void write_rule_lines(JsonWriter& json, std::string_view key, const std::vector<RuleLine>& lines) {
  json.key(key).open_array();
  for (const RuleLine& line : lines) {
    json.open_object().field("file", line.file).field("line", line.number);
    json.field("text", line.text).close_object();
  }
  json.close_array();
}

}  // namespace

void write_json(std::ostream& out, const DiffResult& diff, const ReportOptions& /*options*/) {
  JsonWriter json(out);
  json.open_object().field("format", kJsonFormat).field("passed", diff.passed());
  json.field("alpha", diff.options.alpha).field("tolerance", diff.options.tolerance);
  json.field("unchanged", diff.unchanged.size()).field("sampled_outputs", diff.sampled);
  json.field("uncompared_outputs", diff.uncompared);
  write_changes(json, "moved", diff.moved);
  write_ids(json, "added", diff.added);
  write_ids(json, "removed", diff.removed);
  write_changes(json, "noted", diff.noted);
  json.new_line().key("rules").open_array();
  for (const RuleChange& rule : diff.rules) {
    json.new_line().open_object().key("scenarios").values(rule.scenarios);
    write_rule_lines(json, "removed", rule.removed);
    write_rule_lines(json, "added", rule.added);
    json.close_object();
  }
  json.close_array().close_object().finish();
}

}  // namespace truehit
