// truehit rules: lists the built-in rules, and describes or prints one.
#include "engine/commands/rules/rules.h"

#include "engine/report/reports.h"
#include "tools/cli/options.h"

namespace truehit::cli {

void add_rules(Command& program) {
  Command& command = program.subcommand(
      "rules", "List the built-in rules, describe one's inputs and outputs, or print its text");
  command.examples = {{"What is built in", "truehit rules"},
                      {"What one takes and gives", "truehit rules ohr-engine"},
                      {"A copy to change", "truehit rules ohr-engine --source > mine.rule"},
                      {"The copy at work", "truehit run mine.rule --set aim=20 --set dodge=16"}};

  auto& request = command.make<RulesRequest>();
  command.operand("NAME", "A built-in rule or a .rule file", into(request.name))->required(false);
  command.flag("--source", "Print the rule's text, with the parts that it uses, for editing",
               request.source);
  add_settings(command, {kEncoding});
  add_report_options(command);
  command.run = [&request](Console& console) {
    if (request.source && !console.files.empty()) {
      throw InputError("--source prints the rule, and has no --out.", "Try > mine.rule");
    }
    if (request.source && console.format.name != "table") {
      console.control.warn("--source prints the rule's own text, so --format has no effect.");
    }
    const RulesResult result = rules(request, console.settings, console.control);
    if (!result.source) return console.report(result);
    write_standard_output(*result.source);
    return kPassed;
  };
}

}  // namespace truehit::cli
