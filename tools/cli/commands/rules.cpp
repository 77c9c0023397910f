// truehit rules: lists the built-in rules, and describes or prints one.
#include <memory>

#include "engine/commands/rules/standalone_source.h"
#include "engine/report/rule_report.h"
#include "engine/rule/compile.h"
#include "engine/text/error.h"
#include "tools/cli/command.h"
#include "tools/cli/streams.h"
#include "tools/cli/targets.h"

namespace truehit::cli {
namespace {

struct RulesRequest {
  std::optional<std::string> name;
  bool source = false;
  std::string format = "table";
};

std::vector<Rule> all_built_in_rules() {
  std::vector<Rule> rules;
  for (const BuiltInRule& rule : built_in_rules()) rules.push_back(load_rule(rule.name));
  return rules;
}

// `subject` is one rule, or a list of them.
template <class Subject>
void describe(const Subject& subject, const std::string& format) {
  if (format == "json") {
    print_to_stream([&](std::ostream& out) { write_rule_json(out, subject); });
  } else {
    print_to_page([&](Page& page) { print_rule_table(page, subject); });
  }
}

int carry_out(const RulesRequest& request) {
  if (request.source) {
    if (!request.name) throw InputError("--source needs a rule: truehit rules ohr-engine --source");
    write_standard_output(standalone_source(load_rule(*request.name)));
  } else if (request.name) {
    describe(load_rule(*request.name), request.format);
  } else {
    describe(all_built_in_rules(), request.format);
  }
  return kPassed;
}

}  // namespace

Command rules_command() {
  const auto request = std::make_shared<RulesRequest>();
  return {
      .name = "rules",
      .summary = "List the built-in rules, describe one's inputs and outputs, or print its text",
      .arguments = {{"NAME", "", "A built-in rule or a .rule file", into(request->name)},
                    {"--source", "",
                     "Print the rule's text, with the parts that it uses, for editing",
                     switch_to(request->source)},
                    format_option(request->format, {"table", "json"})},
      .examples = {{"What is built in", "truehit rules"},
                   {"What one takes and gives", "truehit rules ohr-engine"},
                   {"A copy to change", "truehit rules ohr-engine --source > mine.rule"},
                   {"The copy at work", "truehit run mine.rule --set aim=20 --set dodge=16"}},
      .run = [request] { return carry_out(*request); }};
}

}  // namespace truehit::cli
