#include "engine/text/message.h"

#include <algorithm>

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

}  // namespace truehit
