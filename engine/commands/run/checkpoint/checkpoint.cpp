#include "engine/commands/run/checkpoint/checkpoint.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include "engine/text/error.h"
#include "engine/text/output_file.h"
#include "engine/text/strings.h"

namespace truehit {

void Checkpoint::Descriptor::reset(int next) {
  if (number >= 0) ::close(number);
  number = next;
}

Checkpoint::Checkpoint(std::filesystem::path path, const Fingerprint& fingerprint)
    : path_(std::move(path)), header_(checkpoint::header_bytes(fingerprint)) {
  if (const std::size_t size = open_and_lock(); size > 0) take_up(size, fingerprint);
  if (size_ == 0) append(header_);
}

// The system drops the lock when the process ends, however it ends. Gives the file's size.
std::size_t Checkpoint::open_and_lock() {
  struct stat named {};
  if (::stat(path_.c_str(), &named) == 0 && !S_ISREG(named.st_mode)) {
    refuse("it is not an ordinary file");
  }
  const int opened = ::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (opened < 0) fail(errno);
  file_.reset(opened);
  // Some clusters' file systems have no locks, which is no reason to go without a checkpoint.
  const bool taken = ::flock(opened, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  struct stat held {};
  if (::fstat(opened, &held) != 0 || ::stat(path_.c_str(), &named) != 0) fail(errno);
  // If the name has moved on to another file, a run has just compacted it.
  if (taken || held.st_ino != named.st_ino) {
    throw InputError(fmt::format(
        "{}: another run is using this checkpoint. Wait for it to end, or name another file.",
        printable(path_.native())));
  }
  return static_cast<std::size_t>(held.st_size);
}

void Checkpoint::take_up(std::size_t size, const Fingerprint& fingerprint) {
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file_.number, 0);
  if (start == MAP_FAILED) fail(errno);
  const auto unmap = [size](void* mapped) { ::munmap(mapped, size); };
  const std::unique_ptr<void, decltype(unmap)> mapping(start, unmap);
  try {
    const checkpoint::Contents contents =
        checkpoint::read_contents({static_cast<const char*>(start), size}, fingerprint);
    records_.insert(contents.records.begin(), contents.records.end());
    size_ = contents.sound_bytes;
  } catch (const InputError& error) {
    refuse(error.what());
  }
  for (const auto& [id, extent] : records_) live_bytes_ += extent.size;
  dropped_bytes_ = size - size_;
  if (dropped_bytes_ > 0 && ::ftruncate(file_.number, static_cast<off_t>(size_)) != 0) {
    fail(errno);
  }
}

Tally Checkpoint::find(StepId id) {
  std::unique_lock lock(mutex_);
  const auto found = records_.find(id);
  if (found == records_.end()) return {};
  const std::string record = read(found->second);
  lock.unlock();
  try {
    return checkpoint::read_record(record);
  } catch (const InputError& error) {
    refuse(std::string("a record is damaged: ") + error.what());
  }
}

void Checkpoint::save(StepId id, const Tally& tally) {
  constexpr std::size_t kSpareBytes = 1 << 20;
  const std::string record = checkpoint::record_bytes(id, tally);
  std::unique_lock lock(mutex_);
  const std::size_t offset = size_;
  append(record);
  checkpoint::Extent& extent = records_[id];
  live_bytes_ += record.size() - extent.size;
  extent = {offset, record.size()};
  // A rewrite copies no more than it frees, so the cost stays in step with what is saved.
  if (size_ > 2 * live_bytes_ + kSpareBytes) compact();
  const bool is_due = std::chrono::steady_clock::now() - synced_ > std::chrono::seconds(2);
  lock.unlock();
  if (is_due) sync();
}

void Checkpoint::sync() {
  const std::scoped_lock lock(mutex_);
  if (::fsync(file_.number) != 0 && errno != EINVAL) fail(errno);
  synced_ = std::chrono::steady_clock::now();
}

std::string Checkpoint::read(checkpoint::Extent extent) const {
  std::string bytes(extent.size, '\0');
  const ssize_t got =
      ::pread(file_.number, bytes.data(), bytes.size(), static_cast<off_t>(extent.offset));
  if (got < 0) fail(errno);
  return bytes;  // if it fell short, its checksum will say so
}

// After a failure the next record goes to the same place, over the torn one.
void Checkpoint::append(std::string_view bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = ::pwrite(file_.number, bytes.data() + done, bytes.size() - done,
                                     static_cast<off_t>(size_ + done));
    if (written < 0 && errno != EINTR) fail(errno);
    if (written > 0) done += static_cast<std::size_t>(written);
  }
  size_ += bytes.size();
}

void Checkpoint::compact() {
  OutputFile draft(path_);
  draft.write(header_);
  for (const auto& [id, extent] : records_) draft.write(read(extent));
  draft.commit();
  try {
    open_and_lock();
  } catch (const InputError&) {
    file_.reset(-1);  // no other thread may write to a file that is not ours
    throw;
  }
  size_ = header_.size();
  for (auto& [id, extent] : records_) extent.offset = std::exchange(size_, size_ + extent.size);
}

void Checkpoint::fail(int error) const {
  throw InputError(fmt::format(
      "{}: cannot keep the checkpoint: {}. Once that is put right, the same command goes on from "
      "what was saved.",
      printable(path_.native()),
      error == ENOENT ? "its folder does not exist" : std::generic_category().message(error)));
}

void Checkpoint::refuse(std::string_view reason) const {
  throw InputError(
      fmt::format("{}: cannot resume from it: {}. To start afresh, name another checkpoint or "
                  "remove this file.",
                  printable(path_.native()), reason));
}

}  // namespace truehit
