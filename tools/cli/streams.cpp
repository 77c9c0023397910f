#include "tools/cli/streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "engine/text/error.h"
#include "engine/text/output_file.h"
#include "engine/text/strings.h"

namespace truehit::cli {
namespace {

std::string_view environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

ForwardingStream::ForwardingStream(Receiver receiver)
    : std::ostream(this), receiver_(std::move(receiver)) {
  exceptions(badbit);  // or the stream would swallow what the receiver throws
}

int ForwardingStream::overflow(int character) {
  if (character != EOF) held_ += static_cast<char>(character);
  return 0;
}

std::streamsize ForwardingStream::xsputn(const char* text, std::streamsize size) {
  constexpr std::size_t kPieceBytes = 1 << 16;
  held_.append(text, size);
  if (held_.size() >= kPieceBytes) sync();
  return size;
}

int ForwardingStream::sync() {
  if (!held_.empty()) receiver_(held_);
  held_.clear();
  return 0;
}

void prepare_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // A file opened later would take a closed stream's number, and with it all that is printed.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
  }
}

void write_standard_output(std::string_view text) {
  const std::error_code error = write_all(STDOUT_FILENO, text);
  if (error == std::errc::broken_pipe) throw ClosedPipe();
  if (error) throw SystemError("cannot write to standard output: " + error.message() + ".");
}

void print_document(const Document& document) {
  ForwardingStream out(write_standard_output);
  write_text(out, document, takes_colour(STDOUT_FILENO));
  out.flush();
}

void write_standard_error(std::string_view text) {
  [[maybe_unused]] const auto nowhere_to_report = write_all(STDERR_FILENO, text);
}

std::string flag_spelling(const SettingName& setting) {
  return "--" + setting.name + (setting.value.empty() ? "" : " " + setting.value);
}

void print_error(std::string_view message) {
  const std::string label = takes_colour(STDERR_FILENO) ? "\x1b[1;31merror:\x1b[0m " : "error: ";
  write_standard_error(label + printable_lines(message) + '\n');
}

void print_warning(std::string_view message) {
  write_standard_error("warning: " + printable_lines(message) + '\n');
}

bool is_terminal(int descriptor) {
  return ::isatty(descriptor) == 1 && environment_variable("TERM") != "dumb";
}

bool takes_colour(int descriptor) {
  return is_terminal(descriptor) && environment_variable("NO_COLOR").empty();
}

}  // namespace truehit::cli
