// The answer of `rules`: what a rule takes and gives, or a line for each built-in rule.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "engine/commands/names.h"
#include "engine/evaluate/describe.h"
#include "engine/report/reports.h"
#include "engine/rule/faults.h"
#include "engine/rule/tree.h"
#include "engine/scenario/values.h"
#include "engine/text/json_writer.h"
#include "engine/text/numbers.h"

namespace truehit {
namespace {

// A comment's paragraphs, each on one line.
std::string unwrapped(std::string text) {
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
    if (text[at + 1] == '\n') {
      ++at;
    } else {
      text[at] = ' ';
    }
  }
  return text;
}

std::string first_paragraph(const Rule& rule) {
  return unwrapped(rule.help.substr(0, rule.help.find("\n\n")));
}

// Choices have no quotes, as when an input is set.
std::string unquoted_type_text(const Rule& rule, const ScalarType& type) {
  if (type.kind != ScalarType::Kind::kChoice) return type_text(rule, type);
  return fmt::to_string(fmt::join(choice_names(rule, type.choices), " | "));
}

// A default as the rule writes it.
std::string default_text(const Rule& rule, const Formula& formula) {
  const Position at = formula.value.at;
  return unwrapped(rule.sources[at.source].text.substr(at.offset, at.length));
}

// The whole type of an input or a field.
template <class Declaration>
std::string declared_type_text(const Rule& rule, const Declaration& declared) {
  std::string lists;
  for (std::uint32_t level = 0; level < declared.depth; ++level) lists += "list of ";
  if (declared.fields.empty()) return lists + unquoted_type_text(rule, declared.type);
  std::vector<std::string> fields;
  fields.reserve(declared.fields.size());
  for (const Field& field : declared.fields) {
    std::string& text = fields.emplace_back(field.name + ": " + declared_type_text(rule, field));
    if (field.default_value) text += " = " + scalar_text(rule, field.type, *field.default_value);
    if (field.default_formula) text += " = " + default_text(rule, *field.default_formula);
  }
  return fmt::format("{}{{{}}}", lists, fmt::join(fields, ", "));
}

std::string declaration_text(const Rule& rule, const Input& input) {
  std::string text = declared_type_text(rule, input);
  text += input.default_value ? ", default " + default_text(rule, *input.default_value)
                              : ", no default";
  if (input.within) text += ", known within " + range_text(input.within->low, input.within->high);
  return text;
}

std::string output_text(const Rule& rule, const Output& output) {
  std::string text(name_of(output.kind));
  if (!output.choices.empty()) {
    text += fmt::format(" of {}", fmt::join(choice_names(rule, output.choices), " | "));
  }
  if (output.conditional) text += ", with a `given`";
  return output.formula ? text + ", with a formula" : text;
}

Document description_of(const Rule& rule) {
  Document document{.title = rule.name, .data = Table{{{"kind"}, {"name"}, {"type"}, {"help"}}}};
  const auto add = [&](Table& table, const char* kind, const auto& member,
                       const std::string& type) {
    const std::string help = unwrapped(member.help);
    if (!help.empty()) table.rows.push_back({{member.name}, {help}});
    table.rows.push_back({{help.empty() ? member.name : ""}, {type, {}, Tone::kFaint}});
    document.data->rows.push_back({{kind}, {member.name}, {type}, {help}});
  };
  Table inputs{.columns = {{.min_width = 12}, {}}};
  Table outputs = inputs;
  for (const Input& input : rule.inputs) add(inputs, "input", input, declaration_text(rule, input));
  for (const Output& out : rule.outputs) add(outputs, "output", out, output_text(rule, out));
  if (!rule.help.empty()) document.blocks.emplace_back(Paragraph{unwrapped(rule.help)});
  const char* const part = "No outputs: it is a part for other rules to `use`";
  document.blocks.insert(document.blocks.end(),
                         {Heading{rule.inputs.empty() ? "No inputs" : "Inputs"}, std::move(inputs),
                          Heading{rule.outputs.empty() ? part : "Outputs"}, std::move(outputs)});
  return document;
}

// Shared parts, which have no outputs, are listed apart.
Document list_of(const std::vector<Rule>& all) {
  Document document{.title = "Rules", .data = Table{{{"kind"}, {"name"}, {"summary"}}}};
  for (const bool parts : {false, true}) {
    Table table{.columns = {{}, {}}};
    for (const Rule& rule : all) {
      if (rule.outputs.empty() != parts) continue;
      table.rows.push_back({{rule.name}, {first_paragraph(rule)}});
      document.data->rows.push_back(
          {{parts ? "part" : "rule"}, {rule.name}, {first_paragraph(rule)}});
    }
    if (parts) document.blocks.emplace_back(Heading{"Parts, for a rule to `use`"});
    document.blocks.emplace_back(std::move(table));
  }
  return document;
}

void write_type(JsonWriter& json, const Rule& rule, const ScalarType& type) {
  json.field("type", name_of(type.kind));
  if (type.kind == ScalarType::Kind::kChoice) {
    json.key("choices").values(choice_names(rule, type.choices));
  } else if (type.kind != ScalarType::Kind::kBool) {
    json.field("min", type.bounds.low).field("max", type.bounds.high);
  }
}

// The type that is `depth` lists deep in the scalars or records of an input or a field.
template <class Declaration>
void write_declared_type(JsonWriter& json, const Rule& rule, const Declaration& declared,
                         std::uint32_t depth) {
  if (depth == 0) return write_type(json, rule, declared.type);
  json.field("type", "list");
  if (depth > 1 || declared.fields.empty()) {
    write_declared_type(json.key("of").open_object(), rule, declared, depth - 1);
    json.close_object();
    return;
  }
  json.key("fields").open_array();
  for (const Field& field : declared.fields) {
    write_declared_type(json.open_object().field("name", field.name), rule, field, field.depth);
    if (field.default_value) {
      json.field("default", describe_scalar(rule, field.type, *field.default_value));
    }
    if (field.default_formula)
      json.field("default_text", default_text(rule, *field.default_formula));
    json.close_object();
  }
  json.close_array();
}

void write_input(JsonWriter& json, const Rule& rule, const Input& input) {
  json.new_line().open_object().field("name", input.name).field("help", unwrapped(input.help));
  write_declared_type(json, rule, input, input.depth);
  if (const std::optional<InputValue> value = written_default(input)) {
    write_plain(json.key("default"), describe_input(rule, input, *value));
  }
  if (input.default_value) json.field("default_text", default_text(rule, *input.default_value));
  if (input.within) json.key("within").values(std::array{input.within->low, input.within->high});
  json.close_object();
}

void write_description(JsonWriter& json, const Rule& rule) {
  json.field("name", rule.name).field("help", unwrapped(rule.help));
  json.new_line().key("inputs").open_array();
  for (const Input& input : rule.inputs) write_input(json, rule, input);
  json.close_array().new_line().key("outputs").open_array();
  for (const Output& output : rule.outputs) {
    json.new_line().open_object().field("name", output.name).field("help", unwrapped(output.help));
    json.field("kind", name_of(output.kind));
    if (!output.choices.empty()) json.key("choices").values(choice_names(rule, output.choices));
    json.field("has_given", output.conditional).field("has_formula", output.formula.has_value());
    json.close_object();
  }
  json.close_array();
}

void write_list(JsonWriter& json, const std::vector<Rule>& all) {
  for (const bool parts : {false, true}) {
    json.key(parts ? "parts" : "rules").open_array();
    for (const Rule& rule : all) {
      if (rule.outputs.empty() != parts) continue;
      json.new_line().open_object().field("name", rule.name);
      json.field("summary", first_paragraph(rule)).close_object();
    }
    json.close_array();
  }
}

}  // namespace

Document document_of(const RulesResult& result, const ReportOptions& /*options*/) {
  if (result.source) return {.title = result.rule->name, .blocks = {Listing{*result.source}}};
  return result.rule ? description_of(*result.rule) : list_of(result.built_in);
}

void write_json(std::ostream& out, const RulesResult& result, const ReportOptions& /*options*/) {
  JsonWriter json(out);
  json.open_object();
  if (result.rule) {
    write_description(json, *result.rule);
  } else {
    write_list(json, result.built_in);
  }
  if (result.source) json.new_line().field("source", *result.source);
  json.close_object().finish();
}

}  // namespace truehit
