// Standard output, standard error and files, as streams that never fail in silence.
#pragma once

#include <exception>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "engine/report/document/document.h"
#include "engine/text/error.h"

namespace truehit::cli {

// Passes its text to a function, in large pieces and at each flush. What that throws reaches the
// writer. Nothing is written on destruction, so flush at the end.
class ForwardingStream final : private std::streambuf, public std::ostream {
 public:
  using Receiver = std::function<void(std::string_view)>;

  explicit ForwardingStream(Receiver receiver);

 private:
  int overflow(int character) override;
  std::streamsize xsputn(const char* text, std::streamsize size) override;
  int sync() override;

  Receiver receiver_;
  std::string held_;
};

// Call first. Makes a write that cannot succeed fail, rather than kill the program or go astray.
void prepare_streams();

// Whoever read standard output has gone, as `head` does.
struct ClosedPipe : std::exception {};

// Throws ClosedPipe, or a SystemError that gives the cause, such as a full disk.
void write_standard_output(std::string_view text);

void print_document(const Document& document);

// Ignores a failure, since there is nowhere left to report it.
void write_standard_error(std::string_view text);

// `--exact-budget`, or `--set aim=20` with a value.
std::string flag_spelling(const SettingName& setting);

// On standard error, after "error:" or "warning:".
void print_error(std::string_view message);
void print_warning(std::string_view message);

// Whether a descriptor is a terminal that obeys control codes.
bool is_terminal(int descriptor);

// Whether a descriptor is such a terminal, and the user has not set NO_COLOR.
bool takes_colour(int descriptor);

}  // namespace truehit::cli
