// Text for users that may name a setting. The engine does not know what a front end calls a
// setting: the command line writes `--exact-budget`, and a library `exact_budget`.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace truehit {

struct SettingName {
  std::string name;   // in lower case, with hyphens: "exact-budget"
  std::string value;  // a value to show with it, if any

  bool operator==(const SettingName&) const = default;
};

using Spelling = std::string (*)(const SettingName&);

// `exact_budget`, or `set: aim=20` with a value.
std::string library_spelling(const SettingName& setting);

// Built with +, as in: "Try a larger " + setting("exact-budget") + "."
class Message {
 public:
  Message() = default;
  Message(std::string text);
  Message(std::string_view text) : Message(std::string(text)) {}
  Message(const char* text) : Message(std::string(text)) {}
  explicit Message(SettingName setting) : pieces_{std::move(setting)} {}

  Message& operator+=(const Message& more);
  friend Message operator+(Message first, const Message& second) {
    first += second;
    return first;
  }

  bool empty() const { return pieces_.empty(); }
  std::string spelled(Spelling spelling = library_spelling) const;

  bool operator==(const Message&) const = default;

 private:
  std::vector<std::variant<std::string, SettingName>> pieces_;
};

inline Message setting(std::string name, std::string value = {}) {
  return Message(SettingName{std::move(name), std::move(value)});
}

}  // namespace truehit
