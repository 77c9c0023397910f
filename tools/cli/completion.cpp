#include <fmt/format.h>

#include <sstream>

#include "engine/rule/compile.h"
#include "tools/cli/help.h"

namespace truehit::cli {

std::string completions(Command& program, std::span<const std::string> words) {
  const std::string typed = words.empty() ? "" : words.back();
  std::span<const std::string> before = words.first(words.empty() ? 0 : words.size() - 1);
  const Command& command = program.named_by(before);

  std::string lines;
  bool offers_files = false;
  const auto offer = [&](std::string_view word, std::string_view description) {
    if (word.starts_with(typed)) lines += fmt::format("{}\t{}\n", word, description);
  };
  const auto offer_values = [&](const CLI::Option& argument) {
    std::istringstream choices(argument.get_type_name());  // as Command::choice() sets it
    for (std::string choice; choices >> choice;) offer(choice, argument.get_description());
    const std::string name = argument.get_name();
    if (name == "PATH" || name == "NAME" || name == "--rule") {
      for (const BuiltInRule& rule : built_in_rules()) offer(rule.name, "Built-in rule");
    }
    offers_files |= argument.get_positional() || form_of(argument).ends_with(" FILE");
  };

  if (!before.empty() && awaits_value(command, before.back())) {
    offer_values(*command.get_option(before.back()));
  } else if (typed.starts_with('-')) {
    for (const CLI::Option* argument : command.get_options()) {
      offer(argument->get_name(), argument->get_description());
    }
    offer("--help", "Describe this command");
  } else if (command.run || before.empty()) {
    for (const Command* child : command.subcommands()) {
      offer(child->get_name(), child->get_description());
    }
    for (const CLI::Option* argument : command.get_options()) {
      if (argument->get_positional()) offer_values(*argument);
    }
  }
  return (offers_files ? "files\n" : "words\n") + lines;
}

}  // namespace truehit::cli
