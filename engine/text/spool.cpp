#include "engine/text/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "engine/text/error.h"
#include "engine/text/output_file.h"

namespace truehit {
namespace {

[[noreturn]] void fail_in_temporary(const std::string& folder, std::error_code cause) {
  throw SystemError(Place{folder}, "cannot keep a temporary file here: " + cause.message() + ".",
                    "Make room, or name another folder in TMPDIR.");
}

}  // namespace

Spool::~Spool() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

Spool::Record Spool::add(std::string_view bytes) {
  constexpr std::size_t kMostHeld = std::size_t{2} << 20;
  if (held_.size() + bytes.size() > kMostHeld) spill();
  const Record record{spilled_ + held_.size(), bytes.size()};
  held_ += bytes;
  return record;
}

void Spool::spill() {
  if (folder_.empty()) {
    const char* named = std::getenv("TMPDIR");
    folder_ = named != nullptr && *named != '\0' ? named : "/tmp";
    std::string name = folder_ + "/truehit-XXXXXX";
    descriptor_ = ::mkostemp(name.data(), O_CLOEXEC);
    if (descriptor_ >= 0) ::unlink(name.c_str());
  }
  if (descriptor_ < 0) return;
  if (const std::error_code error = write_all(descriptor_, held_))
    fail_in_temporary(folder_, error);
  spilled_ += held_.size();
  held_.clear();
}

std::string Spool::read(Record record) const {
  if (record.offset >= spilled_) return held_.substr(record.offset - spilled_, record.size);
  std::string bytes(record.size, '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t count = ::pread(descriptor_, &bytes[done], bytes.size() - done,
                                  static_cast<off_t>(record.offset + done));
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) fail_in_temporary(folder_, {count < 0 ? errno : EIO, std::generic_category()});
    done += static_cast<std::size_t>(count);
  }
  return bytes;
}

}  // namespace truehit
