#include <fmt/format.h>

#include "engine/rule/compile.h"
#include "tools/cli/help.h"

namespace truehit::cli {

std::string completions(Command& program, std::span<const std::string> words) {
  const std::string typed = words.empty() ? "" : words.back();
  std::span<const std::string> before = words.first(words.empty() ? 0 : words.size() - 1);
  const Command& command = command_named_by(program, before);

  std::string lines;
  bool offers_files = false;
  const auto offer = [&](std::string_view word, std::string_view description) {
    if (word.starts_with(typed)) lines += fmt::format("{}\t{}\n", word, description);
  };
  const auto offer_values = [&](const Argument& argument) {
    for (const std::string& choice : argument.choices) offer(choice, argument.help);
    const std::string& name = argument.name;
    if (name == "PATH" || name == "NAME" || name == "--rule") {
      for (const BuiltInRule& rule : built_in_rules()) offer(rule.name, "Built-in rule");
    }
    offers_files |= argument.kind == Argument::Kind::kOperand || argument.form.ends_with(" FILE");
  };

  if (!before.empty() && awaits_value(command, before.back())) {
    offer_values(*command.find_argument(before.back()));
  } else if (typed.starts_with('-')) {
    for (const Argument& argument : command.arguments) {
      offer(argument.name, argument.help);
    }
    offer("--help", "Describe this command");
  } else if (command.run || before.empty()) {
    for (const Command& child : command.subcommands) {
      offer(child.name, child.summary);
    }
    for (const Argument& argument : command.arguments) {
      if (argument.kind == Argument::Kind::kOperand) offer_values(argument);
    }
  }
  return (offers_files ? "files\n" : "words\n") + lines;
}

}  // namespace truehit::cli
