#include "engine/text/error.h"

#include <algorithm>
#include <utility>

#include "engine/text/strings.h"

namespace truehit {

std::string library_spelling(const SettingName& setting) {
  std::string name = setting.name;
  std::ranges::replace(name, '-', '_');
  return '`' + name + (setting.value.empty() ? "" : ": " + setting.value) + '`';
}

Message::Message(std::string text) {
  if (!text.empty()) pieces_.emplace_back(std::move(text));
}

Message& Message::operator+=(const Message& more) {
  pieces_.insert(pieces_.end(), more.pieces_.begin(), more.pieces_.end());
  return *this;
}

std::string Message::spelled(Spelling spelling) const {
  std::string text;
  for (const auto& piece : pieces_) {
    const auto* named = std::get_if<SettingName>(&piece);
    text += named != nullptr ? spelling(*named) : std::get<std::string>(piece);
  }
  return text;
}

Message Diagnostic::text() const {
  Message text;
  for (const Message& line : context) text += line + "\n";
  if (!setting.empty()) text += truehit::setting(setting, setting_part) + ": ";
  if (!place.file.empty()) {
    text += printable(place.file);
    if (place.line > 0) text += ':' + std::to_string(place.line);
    if (place.column > 0) text += ':' + std::to_string(place.column);
    text += ": ";
  }
  text += message;
  if (!place.excerpt.empty()) text += '\n' + place.excerpt;
  for (const Diagnostic& other : related) text += "\n" + other.text();
  if (!hint.empty()) text += (place.excerpt.empty() && related.empty() ? " " : "\n") + hint;
  return text;
}

Error::Error(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(""), diagnostics_(std::move(diagnostics)) {
  update_what();
}

Error::Error(Message message, Message hint) : Error(Place{}, std::move(message), std::move(hint)) {}

Error::Error(Place place, Message message, Message hint)
    : Error(std::vector{Diagnostic{std::move(place), std::move(message), std::move(hint)}}) {}

Message Error::text() const {
  Message text;
  for (const Diagnostic& each : diagnostics_) text += (text.empty() ? "" : "\n\n") + each.text();
  return text;
}

void Error::add_context(const Message& context) {
  for (Diagnostic& each : diagnostics_) each.context.insert(each.context.begin(), context);
  update_what();
}

void Error::blame_setting(const std::string& name, const std::string& part) {
  for (Diagnostic& each : diagnostics_) {
    each.setting = name;
    each.setting_part = part;
  }
  update_what();
}

void Error::update_what() {
  std::runtime_error::operator=(std::runtime_error(text().spelled()));
}

}  // namespace truehit
