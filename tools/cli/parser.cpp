#include "tools/cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>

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
  for (const Argument& argument : command.arguments) {
    if (argument.kind != Argument::Kind::kOperand) names.push_back(argument.setting_name());
  }
  const auto nearest =
      nearest_name(word.substr(std::min(word.find_first_not_of('-'), word.size())), names);
  return nearest ? "Did you mean `--" + *nearest + "`?" : "";
}

// `words` do not start with a subcommand of `parent`.
InputError unknown_command(const Command& parent, std::span<const std::string> words) {
  const Words names = parent.subcommand_names();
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
// has parsed.
InputError usage_error(const Command& command, const CLI::App& parser, const std::string& last_word,
                       const CLI::ParseError& error) {
  Words extras = parser.remaining();
  std::ranges::transform(extras, extras.begin(), unmarked);
  for (const std::string& extra : extras) {
    if (extra.size() < 2 || !extra.starts_with('-')) continue;
    const std::string name = extra.substr(0, extra.find('='));
    return InputError("there is no option " + backticked(name) + '.',
                      nearest_option(name, command, {"help"}));
  }
  if (awaits_value(command, last_word)) {
    return InputError(last_word + " needs a value: " + command.find_argument(last_word)->form);
  }
  for (const CLI::Option* argument : parser.get_options()) {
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

void add_to_parser(CLI::App& parser, const Argument& argument) {
  const bool is_flag = argument.kind == Argument::Kind::kFlag;
  CLI::Option* added = is_flag ? parser.add_flag(argument.name) : parser.add_option(argument.name);
  added->description(argument.help)->required(argument.is_required);
  if (argument.repeats == Argument::Repeats::kAllCount) {
    if (argument.kind == Argument::Kind::kOperand) added->expected(1, -1)->allow_extra_args();
    added->take_all();
  } else if (argument.repeats == Argument::Repeats::kLastCounts && !is_flag) {
    added->take_last();
  }
  added->each([&argument, is_flag](const std::string& marked) {
    const std::string value = unmarked(marked);
    if (is_flag && value != "true") throw InputError(argument.name + " takes no value.");
    if (argument.kind == Argument::Kind::kOption && value.empty()) {
      throw InputError(argument.name + " has an empty value.", "Expected " + argument.form);
    }
    argument.target(value);
  });
}

}  // namespace

Command& command_named_by(Command& program, std::span<const std::string>& words) {
  Command* const child = words.empty() ? nullptr : program.find_subcommand(words.front());
  if (child == nullptr) return program;
  words = words.subspan(1);
  return command_named_by(*child, words);
}

void read_words(const Command& command, std::span<const std::string> words) {
  if (!command.run) throw unknown_command(command, words);
  CLI::App parser;
  parser.set_help_flag();  // main() looks for --help first, so that a faulty line still gets it
  for (const Argument& argument : command.arguments) add_to_parser(parser, argument);
  Words marked = with_values_marked(command, words);
  const std::string last = marked.empty() ? "" : marked.back();
  std::ranges::reverse(marked);  // as CLI11 takes them
  try {
    parser.parse(marked);
  } catch (const CLI::ParseError& error) {
    throw usage_error(command, parser, last, error);
  }
}

bool awaits_value(const Command& command, const std::string& word) {
  const Argument* argument = command.find_argument(word);
  return argument != nullptr && argument->kind == Argument::Kind::kOption;
}

}  // namespace truehit::cli
