#include "engine/text/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <optional>
#include <system_error>
#include <utility>

#include "engine/text/error.h"

namespace truehit {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr mode_t kNewFileMode = 0666;  // less the user's umask

// Standard output or error, if it is open on this file. Replacing the file behind /dev/stdout
// would lose what else is printed, and what `>>` was meant to keep.
std::optional<int> standard_stream_on(const struct stat& file) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat open {};
    if (::fstat(stream, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino) {
      return stream;
    }
  }
  return std::nullopt;
}

// Where a chain of links ends, even if nothing is there yet. The caller has ruled out a loop.
std::filesystem::path end_of_links(std::filesystem::path path) {
  while (true) {
    std::error_code not_a_link;
    const std::filesystem::path next = std::filesystem::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
}

std::string descriptor_path(int descriptor) {
  return fmt::format("/proc/self/fd/{}", descriptor);
}

}  // namespace

std::error_code write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{descriptor, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return {errno, std::generic_category()};
    }
  }
  return {};
}

// A folder that may be written but not read cannot be opened, and some file systems sync none.
std::error_code sync_folder_of(const std::filesystem::path& file) {
  const std::filesystem::path folder = std::filesystem::absolute(end_of_links(file)).parent_path();
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return {};
  const int error = ::fsync(descriptor) == 0 ? 0 : errno;
  ::close(descriptor);
  if (error == EINVAL || error == ENOTSUP || error == EBADF) return {};
  return {error, std::generic_category()};
}

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  struct stat earlier {};
  const bool exists = ::stat(path_.c_str(), &earlier) == 0;
  if (!exists && (errno != ENOENT || path_.empty())) fail(errno);

  if (const std::optional<int> stream = exists ? standard_stream_on(earlier) : std::nullopt) {
    descriptor_ = ::fcntl(*stream, F_DUPFD_CLOEXEC, 0);
  } else if (exists && !S_ISREG(earlier.st_mode)) {
    descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    // A rename would succeed over a read-only file, which its owner meant to keep.
    if (exists && ::access(path_.c_str(), W_OK) != 0) fail(errno);
    target_ = std::filesystem::absolute(end_of_links(path_));
    open_temporary();
    if (exists) ::fchmod(descriptor_, earlier.st_mode & 0777);
  }
  if (descriptor_ < 0) fail(errno);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!temporary_.empty()) ::unlink(temporary_.c_str());
}

// Where the system allows, the temporary file has no name until it is whole, so a kill leaves no
// litter.
void OutputFile::open_temporary() {
#ifdef O_TMPFILE
  descriptor_ = ::open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kNewFileMode);
  if (descriptor_ >= 0) {
    if (::access(descriptor_path(descriptor_).c_str(), F_OK) == 0) return;
    ::close(std::exchange(descriptor_, -1));
  }
#endif
  name_temporary();
}

// Gives the open temporary file an unused name, or makes a file under one if none is open.
void OutputFile::name_temporary() {
  for (int attempt = 0; temporary_.empty(); ++attempt) {
    const std::filesystem::path name =
        target_.parent_path() / fmt::format(".truehit-{}-{}.tmp", ::getpid(), attempt);
    int result = 0;
    if (descriptor_ >= 0) {
      result = ::linkat(AT_FDCWD, descriptor_path(descriptor_).c_str(), AT_FDCWD, name.c_str(),
                        AT_SYMLINK_FOLLOW);
    } else {
      descriptor_ = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, kNewFileMode);
      result = descriptor_;
    }
    if (result >= 0) {
      temporary_ = name;
    } else if (errno != EEXIST) {
      fail(errno);
    }
  }
}

void OutputFile::write(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= kBufferBytes) flush();
}

void OutputFile::flush() {
  if (const std::error_code error = write_all(descriptor_, buffer_)) fail(error.value());
  buffer_.clear();
}

void OutputFile::commit() {
  flush();
  if (target_.empty()) return;
  // Without this, a power cut could leave the new name on contents that never reached the disk.
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail(errno);
  name_temporary();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail(errno);
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
  temporary_.clear();
  if (const std::error_code error = sync_folder_of(target_)) fail(error.value());
}

void OutputFile::commit_beside(const std::filesystem::path& name) {
  if (!target_.empty()) target_.replace_filename(name);
  commit();
}

void OutputFile::fail(int error) const {
  const std::string cause =
      error == ENOENT ? "its folder does not exist" : std::generic_category().message(error);
  const Message message = "cannot write it: " + cause + ".";
  for (const int bad_path : {ENOENT, ENOTDIR, EISDIR, ELOOP, ENAMETOOLONG, EACCES, EPERM, EROFS}) {
    if (error == bad_path) throw InputError(Place{path_.string()}, message);
  }
  throw SystemError(Place{path_.string()}, message);
}

}  // namespace truehit
