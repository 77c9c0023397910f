#include "tools/cli/command.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/text/error.h"
#include "engine/text/numbers.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::cli {
namespace {

// CLI11 reads `[a,b]` as a list and `++` as a separator, and lets `--out=` take the next word. So
// every value reaches it behind a NUL, which no word of a command line can hold.
constexpr char kValueMark = '\0';

Words with_values_marked(const Command& command, std::span<const std::string> words) {
  Words marked;
  bool options_ended = false;
  for (const std::string& word : words) {
    const bool is_awaited = !marked.empty() && awaits_value(command, marked.back());
    const bool is_option = word.size() > 1 && word.starts_with('-') && !parse_number(word);
    if (options_ended || is_awaited || !is_option) {
      marked.push_back(kValueMark + word);
    } else if (word == "--") {
      options_ended = true;
    } else {
      marked.push_back(word);
      const std::size_t equals = word.find('=');
      if (equals != std::string::npos) marked.back().insert(equals + 1, 1, kValueMark);
    }
  }
  return marked;
}

std::string unmarked(std::string value) {
  std::erase(value, kValueMark);
  return value;
}

std::string nearest_option(const std::string& word, const Command& command, Words names) {
  for (const CLI::Option* argument : command.get_options()) {
    if (argument->nonpositional()) names.push_back(argument->get_name().substr(2));
  }
  const auto nearest =
      nearest_name(word.substr(std::min(word.find_first_not_of('-'), word.size())), names);
  return nearest ? "Did you mean `--" + *nearest + "`?" : "";
}

// `words` do not start with a subcommand of `parent`.
InputError unknown_command(const Command& parent, std::span<const std::string> words) {
  Words names;
  for (const Command* child : parent.subcommands()) names.push_back(child->get_name());
  if (words.empty()) return InputError("a command is missing.", spelling_hint("", names));
  const std::string& word = words.front();
  const std::string expected = "expected a command before " + backticked(word);
  if (word.starts_with('-')) {
    const std::string nearest = nearest_option(word, parent, {"help", "version"});
    return InputError(expected + '.', nearest.empty() ? spelling_hint("", names) : nearest);
  }
  if (word.find_first_of("./") != std::string::npos) {
    return InputError(expected + ", such as `" + names.front() + "`.");
  }
  return InputError("there is no command " + backticked(word) + '.', spelling_hint(word, names));
}

// CLI11's own messages differ between its versions and suggest nothing, so this goes by what it
// has parsed. `extras` are the words that it found no place for.
InputError usage_error(const Command& command, const Words& extras, const std::string& last_word,
                       const CLI::ParseError& error) {
  for (const std::string& extra : extras) {
    if (extra.size() < 2 || !extra.starts_with('-')) continue;
    const std::string name = extra.substr(0, extra.find('='));
    return InputError("there is no option " + backticked(name) + '.',
                      nearest_option(name, command, {"help"}));
  }
  if (awaits_value(command, last_word)) {
    return InputError(last_word + " needs a value: " + form_of(*command.get_option(last_word)));
  }
  for (const CLI::Option* argument : command.get_options()) {
    const std::string name = argument->get_name();
    if (argument->get_required() && argument->empty()) {
      return InputError(name + " is missing.", argument->get_description() + '.');
    }
    if (argument->count() > 1 &&
        argument->get_multi_option_policy() == CLI::MultiOptionPolicy::Throw) {
      return InputError(name + " is given more than once, but only one can count.", "Keep one.");
    }
  }
  if (extras.empty()) return InputError(error.what());
  return InputError("there is no place for " + backticked(extras.front()) + '.');
}

}  // namespace

Command::Command(std::string full_name, std::string summary)
    : CLI::App(std::move(summary), full_name.substr(full_name.rfind(' ') + 1)),
      called(std::move(full_name)) {
  set_help_flag();  // main() looks for --help first, so that a faulty line still gets it
}

Command& Command::subcommand(const std::string& name, std::string summary) {
  const auto child = std::make_shared<Command>(called + ' ' + name, std::move(summary));
  add_subcommand(child);
  return *child;
}

CLI::Option* Command::operand(const std::string& name, std::string help, Target target) {
  CLI::Option* added = add_option(name.substr(0, name.find('.')))->required()->option_text(name);
  if (name.ends_with("...")) added->expected(1, -1)->allow_extra_args()->take_all();
  return added->description(std::move(help))
      ->each([target = std::move(target)](const std::string& value) { target(unmarked(value)); });
}

CLI::Option* Command::option(const std::string& form, std::string help, Target target) {
  const std::string name = form.substr(0, form.find(' '));
  CLI::Option* added = add_option(name)->option_text(form)->description(std::move(help));
  return added->each([name, form, target = std::move(target)](const std::string& marked) {
    const std::string value = unmarked(marked);
    if (value.empty()) throw InputError(name + " has an empty value.", "Expected " + form);
    reading_setting(name.substr(2), [&] { target(value); });
  });
}

CLI::Option* Command::setting(const std::string& form, std::string help, Target target) {
  return option(form, std::move(help), std::move(target))->take_last();
}

CLI::Option* Command::list(const std::string& form, std::string help, Words& values) {
  const auto target = [&values](const std::string& value) { values.push_back(value); };
  return option(form, std::move(help), target)->take_all();
}

void Command::choice(const std::string& form, const std::string& help, const Words& choices,
                     Target target) {
  setting(form, fmt::format("{}: {}", help, fmt::join(choices, ", ")),
          [choices, target = std::move(target)](const std::string& value) {
            if (std::ranges::count(choices, lowered(value)) > 0) return target(lowered(value));
            throw InputError(backticked(value) + " is not a choice.",
                             spelling_hint(value, choices));
          })
      ->type_name(fmt::to_string(fmt::join(choices, " ")));
}

void Command::flag(const std::string& name, std::string help, bool& variable, bool value) {
  add_flag(name)
      ->description(std::move(help))
      ->each([name, &variable, value](const std::string& given) {
        if (unmarked(given) != "true") throw InputError(name + " takes no value.");
        variable = value;
      });
}

Command& Command::named_by(std::span<const std::string>& words) {
  const auto named = get_subcommands(
      [&](CLI::App* child) { return !words.empty() && child->get_name() == words.front(); });
  if (named.empty()) return *this;
  words = words.subspan(1);
  return static_cast<Command*>(named.front())->named_by(words);
}

void Command::read(std::span<const std::string> words) {
  if (!run) throw unknown_command(*this, words);
  Words marked = with_values_marked(*this, words);
  const std::string last = marked.empty() ? "" : marked.back();
  std::ranges::reverse(marked);  // as CLI11 takes them
  try {
    parse(marked);
  } catch (const CLI::ParseError& error) {
    Words extras = remaining();
    std::ranges::transform(extras, extras.begin(), unmarked);
    throw usage_error(*this, extras, last, error);
  }
}

std::vector<const Command*> Command::subcommands() const {
  std::vector<const Command*> children;
  for (const CLI::App* child : get_subcommands({})) {
    children.push_back(static_cast<const Command*>(child));
  }
  return children;
}

std::string form_of(const CLI::Option& argument) {
  return argument.get_option_text().empty() ? argument.get_name() : argument.get_option_text();
}

bool awaits_value(const Command& command, const std::string& word) {
  const CLI::Option* option = word.starts_with("--") ? command.get_option_no_throw(word) : nullptr;
  return option != nullptr && option->get_expected_min() > 0;
}

}  // namespace truehit::cli
