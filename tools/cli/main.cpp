// Finds the command that was asked for, and turns whatever stops it into a message and a status.
#include <algorithm>
#include <new>

#include "engine/text/error.h"
#include "tools/cli/battle_logs.h"
#include "tools/cli/console.h"
#include "tools/cli/examples.h"
#include "tools/cli/help.h"

namespace truehit::cli {
namespace {

void describe_program(Command& program) {
  program.details =
      "`truehit COMMAND --help` describes a command, and `truehit --version` gives the version.";
  program.examples = {{"How often Aim 20 hits Dodge 16 in the OHRRPGCE",
                       "truehit run ohr-engine --set aim=20 --set dodge=16"},
                      {"The rules that are built in", "truehit rules"},
                      {"Where the example scenarios are", "truehit examples"}};
  add_commands(program);
  add_examples(program);
}

// An unknown subcommand before --help is still an error.
bool asks_for_help(const Command& command, std::span<const std::string> words) {
  const auto end =
      command.run || words.empty() ? std::ranges::find(words, "--") : words.begin() + 1;
  return std::any_of(words.begin(), end,
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

int run_command(Command& program, std::span<const std::string> words, const Ranks& ranks) {
  Command& command = command_named_by(program, words);
  if (asks_for_help(command, words)) {
    print_document(help_of(command));
    return kPassed;
  }
  try {
    read_words(command, words);
  } catch (const InputError& error) {
    point_to_log_import(command, words, error);
    throw InputError(error.text() + "\nSee `" + command.called + " --help`.");
  }
  Console console(command.shared, ranks);
  try {
    const int status = command.run(console);
    return console.has_lost_file() ? kBadInput : status;
  } catch (const InputError& error) {
    point_to_log_import(command, words, error);
    point_to_deck_import(command, error);
    throw;
  }
}

int run_program(Words words, const Ranks& ranks) {
  Command program("truehit",
                  "Rolls a game's random formula, solves it exactly, and checks what is claimed");
  describe_program(program);
  const std::string first = words.empty() ? "" : words.front();
  if (first == "--version") {
    write_standard_output("truehit " TRUEHIT_VERSION "\n");
  } else if (first == "--man-page") {
    write_standard_output(man_page(program));
  } else if (first == "--complete") {
    write_standard_output(completions(program, std::span(words).subspan(1)));
  } else if (first == "help") {
    words.emplace_back("--help");
    return run_command(program, std::span(words).subspan(1), ranks);
  } else {
    return run_command(program, words, ranks);
  }
  return kPassed;
}

// Other ranks only ever help with `run`, and leave all messages and the exit status to rank 0.
int run_as_rank(Words words, Ranks& ranks) {
  ranks.join();
  if (ranks.is_first()) return run_program(std::move(words), ranks);
  if (ranks.worker() == nullptr || words.empty() || words.front() != "run") return kPassed;
  try {
    run_program(std::move(words), ranks);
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
  cli::Ranks ranks;  // outlives any error, so that the ranks part in good order
  try {
    return cli::run_as_rank({argv + 1, argv + argc}, ranks);
  } catch (const cli::ClosedPipe&) {
    return cli::kClosedPipe;
  } catch (const Interrupted&) {
    cli::write_standard_error("Interrupted.\n");
    return cli::kInterrupted;
  } catch (const Error& error) {
    cli::print_error(error.text().spelled(cli::flag_spelling));
  } catch (const std::bad_alloc&) {
    cli::print_error("out of memory. Try fewer --threads, or a lower --exact-memory.");
  } catch (const std::exception& error) {
    cli::print_error(error.what());
  }
  return cli::kBadInput;
}
