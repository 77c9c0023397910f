#include "tools/web/wasm/problems.h"

#include <algorithm>
#include <cctype>

namespace truehit::web {
namespace {

std::string field_spelling(const SettingName& setting) {
  std::string label = setting.name;
  std::ranges::replace(label, '-', ' ');
  label[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(label[0])));
  return "“" + label + (setting.value.empty() ? "" : ": " + setting.value) + "”";
}

std::string form_spelling(const SettingName& setting) {
  return field_spelling({setting.name == "set" ? "inputs" : setting.name, setting.value});
}

}  // namespace

Spelling spelling_in(std::string_view command) {
  return command == "fit" || command.starts_with("import") ? field_spelling : form_spelling;
}

void write_messages(JsonWriter& json, std::span<const Message> messages, Spelling spelling) {
  json.open_array();
  for (const Message& message : messages) json.value(message.spelled(spelling));
  json.close_array();
}

void write_problems(JsonWriter& json, std::span<const Diagnostic> diagnostics, Spelling spelling) {
  json.open_array();
  for (const Diagnostic& diagnostic : diagnostics) {
    const Place& place = diagnostic.place;
    json.open_object().field("file", place.file).field("line", place.line);
    json.field("column", place.column).field("length", place.length);
    json.field("excerpt", place.excerpt).field("setting", diagnostic.setting);
    json.field("message", diagnostic.message.spelled(spelling));
    json.field("hint", diagnostic.hint.spelled(spelling));
    write_messages(json.key("context"), diagnostic.context, spelling);
    write_problems(json.key("related"), diagnostic.related, spelling);
    json.close_object();
  }
  json.close_array();
}

}  // namespace truehit::web
