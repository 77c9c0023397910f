// Finds the command that was asked for, and turns whatever stops it into a message and a status.
#include <algorithm>
#include <new>

#include "engine/commands/run/cluster/worker.h"
#include "engine/text/error.h"
#include "engine/text/strings.h"
#include "engine/text/suggest.h"
#include "tools/cli/command.h"
#include "tools/cli/completion.h"
#include "tools/cli/help.h"
#include "tools/cli/man_page.h"
#include "tools/cli/parse.h"
#include "tools/cli/ranks.h"
#include "tools/cli/streams.h"

namespace truehit::cli {
namespace {

using Words = std::vector<std::string>;

Command whole_program() {
  return {.name = "truehit",
          .summary = "Rolls a game's random formula, solves it exactly, and checks what is claimed",
          .details =
              "`truehit COMMAND --help` describes a command, and `truehit --version` gives "
              "the version.",
          .examples = {{"How often Aim 20 hits Dodge 16 in the OHRRPGCE",
                        "truehit run ohr-engine --set aim=20 --set dodge=16"},
                       {"The rules that are built in", "truehit rules"},
                       {"Where the example scenarios are", "truehit examples"}},
          .subcommands = {
#define TRUEHIT_COMMAND(name) name##_command(),
#include "tools/cli/commands.inc"
#undef TRUEHIT_COMMAND
          }};
}

bool is_help_flag(const std::string& word) {
  return word == "--help" || word == "-h";
}

[[noreturn]] void refuse_command(const Command& parent, const Words& words) {
  Words names;
  for (const Command& subcommand : parent.subcommands) names.push_back(subcommand.name);
  if (words.empty()) throw InputError("a command is missing." + suggestion("", names));
  const std::string& word = words.front();
  if (word.starts_with('-')) {
    const auto nearest = nearest_name(word, Words{"--help", "--version"});
    throw InputError("expected a command before " + backticked(word) + "." +
                     (nearest ? " Did you mean `" + *nearest + "`?" : suggestion("", names)));
  }
  if (word.find_first_of("./") != std::string::npos) {
    throw InputError("expected a command before " + backticked(word) + ", such as `" +
                     names.front() + "`.");
  }
  throw InputError("there is no command " + backticked(word) + "." + suggestion(word, names));
}

int dispatch(const Command& command, const std::string& called, Words words) {
  const bool has_subcommands = !command.subcommands.empty();
  if (has_subcommands && !words.empty()) {
    const auto chosen = std::ranges::find(command.subcommands, words.front(), &Command::name);
    if (chosen != command.subcommands.end()) {
      return dispatch(*chosen, called + ' ' + chosen->name, {words.begin() + 1, words.end()});
    }
  }
  const auto options_end =
      has_subcommands && !words.empty() ? words.begin() + 1 : std::ranges::find(words, "--");
  if (std::any_of(words.begin(), options_end, is_help_flag)) {
    print_to_page([&](Page& page) { print_help(page, command, called); });
    return kPassed;
  }
  try {
    if (has_subcommands) refuse_command(command, words);
    parse_arguments(command.arguments, std::move(words));
  } catch (const InputError& error) {
    throw InputError(std::string(error.what()) + "\nSee `" + called + " --help`.");
  }
  return command.run();
}

// What the program says of itself, if that is what the words ask for.
std::optional<std::string> self_description(const Command& program, const Words& words) {
  if (words.empty()) return std::nullopt;
  if (words.front() == "--version") return "truehit " TRUEHIT_VERSION "\n";
  if (words.front() == "--man-page") return man_page(program);
  if (words.front() == "--complete") return completions(program, std::span(words).subspan(1));
  return std::nullopt;
}

int run_program(Words words) {
  const Command program = whole_program();
  if (const auto text = self_description(program, words)) {
    write_standard_output(*text);
    return kPassed;
  }
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  return dispatch(program, program.name, std::move(words));
}

// Other ranks only ever help with `run`, and leave all messages and the exit status to rank 0.
int run_as_rank(Ranks& ranks, Words words) {
  ranks.join();
  if (ranks.is_first()) return run_program(std::move(words));
  try {
    if (ranks.worker() != nullptr && !words.empty() && words.front() == "run")
      run_program(std::move(words));
  } catch (const std::exception& error) {
    ranks.worker()->excuse(error.what());
  }
  return kPassed;
}

}  // namespace
}  // namespace truehit::cli

int main(int argc, char** argv) {
  using namespace truehit;
  cli::prepare_streams();
  cli::Ranks ranks;
  try {
    return cli::run_as_rank(ranks, {argv + 1, argv + argc});
  } catch (const cli::ClosedPipe&) {
    return cli::kClosedPipe;
  } catch (const Error& error) {
    cli::print_error(error.text().spelled(cli::flag_spelling));
  } catch (const std::bad_alloc&) {
    cli::print_error("out of memory. Try fewer --threads, or a lower --exact-memory.");
  } catch (const std::exception& error) {
    cli::print_error(error.what());
  }
  return cli::kBadInput;
}
