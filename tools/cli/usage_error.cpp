#include "tools/cli/usage_error.h"

#include "engine/text/strings.h"
#include "engine/text/suggest.h"

namespace truehit::cli {
namespace {

std::string nearest_option(const std::string& word, const Command& command, Words names) {
  for (const CLI::Option* argument : command.get_options()) {
    if (argument->nonpositional()) names.push_back(argument->get_name().substr(2));
  }
  const auto nearest =
      nearest_name(word.substr(std::min(word.find_first_not_of('-'), word.size())), names);
  return nearest ? " Did you mean `--" + *nearest + "`?" : "";
}

}  // namespace

InputError unknown_command(const Command& parent, std::span<const std::string> words) {
  Words names;
  for (const Command* child : parent.subcommands()) names.push_back(child->get_name());
  if (words.empty()) return InputError("a command is missing." + suggestion("", names));
  const std::string& word = words.front();
  const std::string expected = "expected a command before " + backticked(word);
  if (word.starts_with('-')) {
    const std::string nearest = nearest_option(word, parent, {"help", "version"});
    return InputError(expected + '.' + (nearest.empty() ? suggestion("", names) : nearest));
  }
  if (word.find_first_of("./") != std::string::npos) {
    return InputError(expected + ", such as `" + names.front() + "`.");
  }
  return InputError("there is no command " + backticked(word) + '.' + suggestion(word, names));
}

InputError usage_error(const Command& command, const Words& extras, const std::string& last_word,
                       const CLI::ParseError& error) {
  for (const std::string& extra : extras) {
    if (extra.size() < 2 || !extra.starts_with('-')) continue;
    const std::string name = extra.substr(0, extra.find('='));
    return InputError("there is no option " + backticked(name) + '.' +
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

}  // namespace truehit::cli
