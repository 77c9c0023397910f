// truehit rules: lists the built-in rules, and describes or prints one.
#include "engine/commands/rules/rules.h"

#include <ostream>

#include "tools/call/options.h"

namespace truehit::call {

void add_rules(Command& program) {
  Command& command = program.subcommand(
      "rules", "List the built-in rules, describe one's inputs and outputs, or print its text");
  command.examples = {{"What is built in", "truehit rules"},
                      {"What one takes and gives", "truehit rules ohr-engine"},
                      {"A copy to change", "truehit rules ohr-engine --source > mine.rule"},
                      {"The copy at work", "truehit run mine.rule --set aim=20 --set dodge=16"}};

  auto& request = command.make<RulesRequest>();
  command.operand("NAME", "A built-in rule or a .rule file", into(request.name)).is_required =
      false;
  command.flag("--source", "Print the rule's text, with the parts that it uses, for editing",
               request.source);
  add_settings(command, {kEncoding});
  add_report_options(command);
  command.run = [&request, &shared = command.shared](FrontEnd& front) {
    if (request.source && !shared.out.empty()) {
      throw InputError("--source prints the rule, and has no --out.", "Try > mine.rule");
    }
    if (request.source && shared.format != "table") {
      front.control.warn("--source prints the rule's own text, so --format has no effect.");
    }
    RulesResult result = rules(request, front.settings, front.control);
    if (!result.source) return front.report(std::move(result));
    front.deliver([&](std::ostream& out) { out << *result.source; });
    return kPassed;
  };
}

}  // namespace truehit::call
