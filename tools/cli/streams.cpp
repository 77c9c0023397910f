#include "tools/cli/streams.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "engine/text/error.h"
#include "engine/text/strings.h"

namespace truehit::cli {
namespace {

// 0, or the error number.
int write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {  // some parents hand down a pipe that does not block
      pollfd writable{descriptor, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

std::string_view environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace

ForwardingStream::ForwardingStream(Receiver receiver)
    : std::ostream(nullptr), buffer_(std::move(receiver)) {
  rdbuf(&buffer_);
  exceptions(badbit);  // or the stream would swallow what the receiver throws
}

ForwardingStream::Buffer::int_type ForwardingStream::Buffer::overflow(int_type character) {
  if (character != traits_type::eof()) held_ += traits_type::to_char_type(character);
  return traits_type::not_eof(character);
}

std::streamsize ForwardingStream::Buffer::xsputn(const char* text, std::streamsize size) {
  constexpr std::size_t kPieceBytes = 1 << 16;
  held_.append(text, size);
  if (held_.size() >= kPieceBytes) sync();
  return size;
}

int ForwardingStream::Buffer::sync() {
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
  const int error = write_all(STDOUT_FILENO, text);
  if (error == EPIPE) throw ClosedPipe();
  if (error != 0) {
    throw InputError("cannot write to standard output: " + std::generic_category().message(error) +
                     ".");
  }
}

void write_standard_error(std::string_view text) {
  write_all(STDERR_FILENO, text);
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

void print_to_stream(const std::function<void(std::ostream&)>& print) {
  ForwardingStream out(write_standard_output);
  print(out);
  out.flush();
}

void print_to_page(const std::function<void(Page&)>& print) {
  print_to_stream([&](std::ostream& out) {
    Page page(out, takes_colour(STDOUT_FILENO));
    print(page);
  });
}

}  // namespace truehit::cli
