// truehit fit: tests a rule against a log, and estimates its constants.
#include "engine/commands/fit/fit.h"

#include "engine/text/strings.h"
#include "tools/call/options.h"
#include "tools/import/kancolle/log/recognise.h"

namespace truehit::call {
namespace {

// A fit must not count the strikes that an import has marked as left out.
void refuse_left_out_strikes(const FitRequest& request, const Files& files) {
  for (const std::vector<std::string>* options : {&request.where, &request.by, &request.column}) {
    for (const std::string& option : *options) {
      if (lowered(option).find("left_out") != std::string::npos) return;
    }
  }
  if (!kancolle::has_left_out_strikes(request.log, files)) return;
  throw InputError(
      Place{request.log},
      "this table was imported with --all, so it holds strikes that a fit must leave out.",
      "Add " + setting("where", "left_out=") + " to fit the others.");
}

}  // namespace

void add_fit(Command& program) {
  Command& command = program.subcommand(
      "fit", "Test a rule against a log of real attempts, and estimate its constants");
  command.details =
      "Exits with 1 if the log refutes the formula or leaves it undecided, and with 2 on bad "
      "input.";
  command.examples = {
      {"A log to try it on",
       "truehit simulate ohr-engine --set aim=10..50 --set dodge=0,20,40 --out log.csv"},
      {"Test the rule, in all and for each Dodge",
       "truehit fit ohr-engine log.csv --outcome hit --by dodge"},
      {"Can the log tell it from another rule?",
       "truehit fit ohr-engine log.csv --outcome hit --against ohr-wiki"}};

  auto& request = command.make<FitRequest>();
  request.blind_spots = {
      {.rule = "kancolle-night-hit",
       .outcome = "hit",
       .input = "attack",
       .except = "normal",
       .advice = "The game reports a missed cut-in or double attack as a hit for scratch damage, "
                 "so its flags overstate their accuracy. If this log holds those flags, fit "
                 "kancolle-night-logged with --outcome seen instead."}};
  add_path_operand(command, request.subject);
  command.operand("LOG", "Give the log: CSV, TSV or JSON Lines, or - for standard input",
                  into(request.log));
  command.option("--outcome NAME", "The output that the log records, if the rule has several",
                 into(request.outcome));
  command.list("--unknown NAME[=LOW..HIGH]", "Estimate this input", request.unknown);
  command.list("--against RIVAL",
               "Compare with a rule, a scenario or NAME=VALUE, or several joined by ;",
               request.against);
  command.list("--by COLUMN", "Also test each group of rows that share a value", request.by);
  command.list("--where COLUMN=VALUE", "Use only the rows with this value", request.where);
  command.list("--column HEADER=INPUT",
               "Read a column as an input, the outcome or trials; HEADER= ignores it",
               request.column);
  command.list("--set NAME=VALUE", "Set an input that the log lacks", request.subject.set);
  command.choice("--decimal MARK", "The log's decimal mark, if its numbers do not show it",
                 {"point", "comma"}, [&request](const std::string& name) {
                   request.decimal = name == "point" ? DecimalMark::kPoint : DecimalMark::kComma;
                 });
  command.flag("--exact", "Solve each row exactly, even where the rule has a closed form",
               request.exact);
  add_settings(command, {kWork, kAlpha, kConfidence, kEncoding});
  add_report_options(command);
  command.run = [&request](FrontEnd& front) {
    refuse_left_out_strikes(request, *front.control.files);
    return front.report(fit(request, front.settings, front.control));
  };
}

}  // namespace truehit::call
