#include "engine/report/rule_report.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "engine/commands/names.h"
#include "engine/report/document/columns.h"
#include "engine/rule/choice_names.h"
#include "engine/rule/faults.h"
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

// Choices have no quotes, as --set takes them.
std::string setting_type_text(const Rule& rule, const ScalarType& type) {
  if (type.kind != ScalarType::Kind::kChoice) return type_text(rule, type);
  return fmt::format("{}", fmt::join(choice_names(rule, type.choices), " | "));
}

// As the rule writes it.
std::string default_text(const Rule& rule, const Input& input) {
  if (input.is_list()) return "[]";
  const Position at = input.default_value->value.at;
  return unwrapped(rule.sources[at.source].text.substr(at.offset, at.length));
}

std::string declaration_text(const Rule& rule, const Input& input) {
  std::vector<std::string> fields;
  for (const Field& field : input.fields) {
    fields.push_back(field.name + ": " + setting_type_text(rule, field.type));
    if (field.default_value) {
      fields.back() += " = " + scalar_text(rule, field.type, *field.default_value);
    }
  }
  std::string text = input.is_list() ? fmt::format("list of {{{}}}", fmt::join(fields, ", "))
                                     : setting_type_text(rule, input.type);
  text += input.default_value ? ", default " + default_text(rule, input) : ", no default";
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

void add_member(Columns& table, const std::string& name, const std::string& help,
                std::string facts) {
  if (!help.empty()) table.add_row({{name}, {unwrapped(help)}});
  table.add_row({{help.empty() ? name : ""}, {std::move(facts), Tone::kFaint}});
}

void write_type(JsonWriter& json, const Rule& rule, const ScalarType& type) {
  json.field("type", name_of(type.kind));
  if (type.kind == ScalarType::Kind::kChoice) {
    json.key("choices").values(choice_names(rule, type.choices));
  } else if (type.kind != ScalarType::Kind::kBool) {
    json.field("min", type.bounds.low).field("max", type.bounds.high);
  }
}

void write_constant(JsonWriter& json, const Rule& rule, const ScalarType& type, double value) {
  if (type.kind == ScalarType::Kind::kChoice) {
    json.value(rule.symbols[static_cast<Symbol>(value)]);
  } else if (type.kind == ScalarType::Kind::kBool) {
    json.value(value != 0);
  } else {
    json.value(value);
  }
}

void write_input(JsonWriter& json, const Rule& rule, const Input& input) {
  json.new_line().open_object().field("name", input.name).field("help", unwrapped(input.help));
  if (input.is_list()) {
    json.field("type", "list").key("fields").open_array();
    for (const Field& field : input.fields) {
      write_type(json.open_object().field("name", field.name), rule, field.type);
      if (field.default_value) {
        write_constant(json.key("default"), rule, field.type, *field.default_value);
      }
      json.close_object();
    }
    json.close_array();
    if (input.default_value) json.key("default").open_array().close_array();
  } else {
    write_type(json, rule, input.type);
    if (input.default_value && input.default_value->value.kind == ExprKind::kConstant) {
      write_constant(json.key("default"), rule, input.type, input.default_value->value.number);
    }
  }
  if (input.default_value) json.field("default_text", default_text(rule, input));
  if (input.within) json.key("within").values(std::array{input.within->low, input.within->high});
  json.close_object();
}

}  // namespace

void print_rule_table(Page& page, const Rule& rule) {
  page.paragraph({rule.name, Tone::kStrong});
  if (!rule.help.empty()) page.paragraph({unwrapped(rule.help)});
  Columns table({{.min_width = 12}, {}});
  const auto print = [&](const std::string& title) {
    page.line();
    page.line({{title, Tone::kStrong}});
    table.print(page);
  };
  for (const Input& input : rule.inputs) {
    add_member(table, input.name, input.help, declaration_text(rule, input));
  }
  print(rule.inputs.empty() ? "No inputs" : "Inputs");
  for (const Output& output : rule.outputs) {
    add_member(table, output.name, output.help, output_text(rule, output));
  }
  print(rule.outputs.empty() ? "No outputs: it is a part for other rules to `use`" : "Outputs");
}

void write_rule_json(std::ostream& out, const Rule& rule) {
  JsonWriter json(out);
  json.open_object().field("name", rule.name).field("help", unwrapped(rule.help));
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
  json.close_array().close_object().finish();
}

void print_rule_table(Page& page, std::span<const Rule> rules) {
  for (const bool parts : {false, true}) {
    Columns table({{}, {}});
    for (const Rule& rule : rules) {
      if (rule.outputs.empty() == parts) table.add_row({{rule.name}, {first_paragraph(rule)}});
    }
    if (parts) page.line();
    page.line({{parts ? "Parts, for a rule to `use`" : "Rules", Tone::kStrong}});
    table.print(page);
  }
}

void write_rule_json(std::ostream& out, std::span<const Rule> rules) {
  JsonWriter json(out);
  json.open_object();
  for (const bool parts : {false, true}) {
    json.key(parts ? "parts" : "rules").open_array();
    for (const Rule& rule : rules) {
      if (rule.outputs.empty() != parts) continue;
      json.new_line().open_object().field("name", rule.name);
      json.field("summary", first_paragraph(rule)).close_object();
    }
    json.close_array();
  }
  json.close_object().finish();
}

}  // namespace truehit
