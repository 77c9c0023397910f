#include "tools/cli/help.h"

#include <fmt/format.h>

namespace truehit::cli {

std::string usage_line(const Command& command) {
  if (!command.run) return command.called + " COMMAND ...";
  std::string line = command.called;
  for (const CLI::Option* argument : command.get_options()) {
    if (argument->get_required()) {
      line += ' ' + form_of(*argument);
    } else if (argument->get_positional()) {
      line += fmt::format(" [{}]", form_of(*argument));
    }
  }
  return line + " [OPTIONS]";
}

std::string help_of(const CLI::Option& argument) {
  const bool repeats = argument.nonpositional() &&
                       argument.get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
  return argument.get_description() + (repeats ? " (repeatable)" : "");
}

Document help_of(const Command& command) {
  Table list{.columns = {{}, {}}};
  for (const Command* child : command.subcommands()) {
    list.rows.push_back({{child->get_name()}, {child->get_description()}});
  }
  for (const CLI::Option* argument : command.get_options()) {
    list.rows.push_back({{form_of(*argument)}, {help_of(*argument)}});
  }
  std::string examples;
  for (const Example& example : command.examples) {
    examples += fmt::format("# {}\n{}\n", example.purpose, example.line);
  }
  examples.pop_back();

  Document help{.blocks = {Paragraph{command.get_description() + '.'},
                           Heading{"Usage: " + usage_line(command)}}};
  if (!command.details.empty()) help.blocks.emplace_back(Paragraph{command.details});
  if (!list.rows.empty()) {
    help.blocks.insert(help.blocks.end(),
                       {Heading{command.run ? "Arguments:" : "Commands:"}, std::move(list)});
  }
  help.blocks.insert(help.blocks.end(), {Heading{"Examples:"}, Listing{examples}});
  return help;
}

}  // namespace truehit::cli
