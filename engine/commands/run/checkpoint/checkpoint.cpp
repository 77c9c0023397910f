#include "engine/commands/run/checkpoint/checkpoint.h"

#include <fcntl.h>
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

namespace truehit {

void Checkpoint::Descriptor::reset(int next) {
  if (number >= 0) ::close(number);
  number = next;
}

Checkpoint::Checkpoint(std::filesystem::path path, const checkpoint::Header& fresh)
    : path_(std::move(path)), header_(fresh) {
  const std::string bytes = checkpoint::header_bytes(fresh);
  open_and_lock();
  load(bytes);
  if (size_ == 0) append(bytes);
  if (const std::error_code error = sync_folder_of(path_)) fail(error.value());
}

// The system drops the lock when the process ends, however it ends.
void Checkpoint::open_and_lock() {
  file_.reset(-1);  // after a rewrite, no thread may go on writing to the replaced file
  struct stat named {};
  if (::stat(path_.c_str(), &named) == 0 && !S_ISREG(named.st_mode)) {
    refuse("it is not an ordinary file");
  }
  file_.reset(::open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (file_.number < 0) fail(errno);
  // Some clusters' file systems have no locks, which is no reason to go without a checkpoint.
  const bool taken = ::flock(file_.number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  // If the name now leads to another file, another run has just rewritten the checkpoint.
  struct stat held {};
  if (taken || ::fstat(file_.number, &held) != 0 || ::stat(path_.c_str(), &named) != 0 ||
      held.st_ino != named.st_ino) {
    file_.reset(-1);
    throw InputError(Place{path_.string()}, "another run is using this checkpoint.",
                     "Wait for it to end, or name another file.");
  }
}

// A file that ends within `fresh_header` was torn as it was made, and counts as empty.
void Checkpoint::load(std::string_view fresh_header) {
  const off_t end = ::lseek(file_.number, 0, SEEK_END);
  if (end < 0) fail(errno);
  const auto size = static_cast<std::size_t>(end);
  if (size < fresh_header.size() && fresh_header.starts_with(read({0, size}))) return;

  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file_.number, 0);
  if (start == MAP_FAILED) fail(errno);
  const auto unmap = [size](void* mapped) { ::munmap(mapped, size); };
  const std::unique_ptr<void, decltype(unmap)> mapping(start, unmap);
  checkpoint::Contents contents;
  try {
    contents = checkpoint::read_contents({static_cast<const char*>(start), size});
  } catch (const InputError& error) {
    refuse(error.what());
  }
  header_ = std::move(contents.header);
  records_.clear();
  records_.insert(contents.records.begin(), contents.records.end());
  size_ = contents.sound_bytes;
  damaged_bytes_ = size - size_;
  live_bytes_ = 0;
  for (const auto& [id, range] : records_) live_bytes_ += range.size;
}

std::size_t Checkpoint::drop_damaged_end() {
  if (damaged_bytes_ > 0 && ::ftruncate(file_.number, static_cast<off_t>(size_)) != 0) fail(errno);
  return std::exchange(damaged_bytes_, 0);
}

void Checkpoint::rewrite(const checkpoint::Header& header, const Convert& convert) {
  OutputFile draft(path_);
  draft.write(checkpoint::header_bytes(header));
  for (auto next = records_.begin(); next != records_.end();) {
    const std::uint64_t case_index = next->first.case_index;
    Steps steps;
    for (; next != records_.end() && next->first.case_index == case_index; ++next) {
      steps[next->first.step] = find(next->first);
    }
    for (const auto& [step, record] : convert(case_index, steps)) {
      draft.write(checkpoint::record_bytes({case_index, step}, record.tally, record.missed));
    }
  }
  draft.commit();
  open_and_lock();
  load({});
}

checkpoint::Record Checkpoint::find(checkpoint::StepId id) {
  std::unique_lock lock(mutex_);
  const auto found = records_.find(id);
  if (found == records_.end()) return {};
  const std::string record = read(found->second);
  lock.unlock();
  try {
    return checkpoint::read_record(record, header_.format);
  } catch (const InputError&) {
    refuse("a record is damaged");
  }
}

std::vector<checkpoint::StepId> Checkpoint::steps_of(std::uint64_t first_case,
                                                     std::uint64_t end_case) {
  const std::scoped_lock lock(mutex_);
  std::vector<checkpoint::StepId> steps;
  const auto end = records_.lower_bound({end_case, 0});
  for (auto next = records_.lower_bound({first_case, 0}); next != end; ++next) {
    steps.push_back(next->first);
  }
  return steps;
}

void Checkpoint::save(checkpoint::StepId id, const Tally& tally) {
  constexpr std::size_t kSpareBytes = 1 << 20;
  const std::string record = checkpoint::record_bytes(id, tally);
  std::unique_lock lock(mutex_);
  const std::size_t offset = size_;
  append(record);
  checkpoint::ByteRange& range = records_[id];
  live_bytes_ += record.size() - range.size;
  range = {offset, record.size()};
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

std::string Checkpoint::read(checkpoint::ByteRange range) const {
  std::string bytes(range.size, '\0');
  const ssize_t got =
      ::pread(file_.number, bytes.data(), bytes.size(), static_cast<off_t>(range.offset));
  if (got < 0) fail(errno);
  return bytes;  // if it fell short, its checksum will say so
}

// After a failure the next record goes to the same place, over the torn one.
void Checkpoint::append(std::string_view bytes) {
  if (::lseek(file_.number, static_cast<off_t>(size_), SEEK_SET) < 0) fail(errno);
  if (const std::error_code error = write_all(file_.number, bytes)) fail(error.value());
  size_ += bytes.size();
}

void Checkpoint::compact() {
  const std::string header = checkpoint::header_bytes(header_);
  OutputFile draft(path_);
  draft.write(header);
  for (const auto& [id, range] : records_) draft.write(read(range));
  draft.commit();
  open_and_lock();
  size_ = header.size();
  for (auto& [id, range] : records_) range.offset = std::exchange(size_, size_ + range.size);
}

void Checkpoint::fail(int error) const {
  const Place place{path_.string()};
  if (error == ENOENT) {
    throw InputError(place, "cannot keep the checkpoint: its folder does not exist.");
  }
  throw SystemError(place,
                    "cannot keep the checkpoint: " + std::generic_category().message(error) + ".",
                    "Once that is put right, the same command goes on from what was saved.");
}

void Checkpoint::refuse(const std::string& reason) const {
  throw InputError(Place{path_.string()}, "cannot resume from it: " + reason + ".",
                   "To start afresh, name another checkpoint or remove this file.");
}

}  // namespace truehit
