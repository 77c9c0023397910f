// What can stop a piece of work, as data that a front end prints or marks in an editor.
#pragma once

#include <cstddef>
#include <stdexcept>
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

// Text for users that may name a setting. The engine does not know what a front end calls a
// setting: the command line writes `--exact-budget`, and a library `exact_budget`.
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

// A file, or a span of one. Lines and columns count from 1, and are 0 where they do not apply.
struct Place {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;  // in characters, as is the length
  std::size_t length = 0;
  std::string excerpt;  // the line, and under it a line of carets

  bool operator==(const Place&) const = default;
};

// Users' text in a message has been through printable() or backticked().
struct Diagnostic {
  Place place;
  Message message;                  // what is wrong, and what was expected
  Message hint;                     // what to try
  std::string setting;              // the setting whose value is at fault, if any is
  std::vector<Message> context;     // outermost first, such as "in the case duel[hp=10]:"
  std::vector<Diagnostic> related;  // other places, such as the call that led here
  std::string setting_part;         // the part of the setting at fault: `aim` of `set`

  // "file:line:column: message hint", with no newline at its end.
  Message text() const;

  bool operator==(const Diagnostic&) const = default;
};

// One diagnostic or several. what() is text() in the library's spelling.
class Error : public std::runtime_error {
 public:
  explicit Error(std::vector<Diagnostic> diagnostics);
  explicit Error(Message message, Message hint = {});
  Error(Place place, Message message, Message hint = {});

  const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
  Message text() const;  // with an empty line between diagnostics

  // For a caller that catches the error, adds what it knows, and throws it on.
  void add_context(const Message& context);
  void blame_setting(const std::string& name, const std::string& part = {});

 private:
  void update_what();

  std::vector<Diagnostic> diagnostics_;
};

// A file, a setting or a case cannot be used.
class InputError : public Error {
 public:
  using Error::Error;
};

// A trial computed NaN or infinity, or drew from an empty range. It ends its case, not the batch.
class TrialError : public InputError {
 public:
  using InputError::InputError;
};

// The input is sound, but the machine failed it: a full disk, or a rank that is gone.
class SystemError : public Error {
 public:
  using Error::Error;
};

// Returns work(), and puts `context` above any error from it.
template <class Work>
decltype(auto) within(const Message& context, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    error.add_context(context);
    throw;
  }
}

// Returns read(), and blames an InputError from it on `part` of the setting `name`.
template <class Read>
decltype(auto) reading_setting(const std::string& name, const std::string& part, const Read& read) {
  try {
    return read();
  } catch (InputError& error) {
    error.blame_setting(name, part);
    throw;
  }
}

template <class Read>
decltype(auto) reading_setting(const std::string& name, const Read& read) {
  return reading_setting(name, {}, read);
}

}  // namespace truehit
