// A file of the tallies that a run has rolled so far.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory_resource>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "engine/commands/run/checkpoint/format.h"

namespace truehit {

// A record is appended as soon as it is saved, so a kill loses none but a torn last one. Errors
// name the file: a SystemError if the disk fails, and else an InputError.
class Checkpoint {
 public:
  using Steps = std::map<std::uint64_t, checkpoint::Record>;  // of one case
  using Convert = std::function<Steps(std::uint64_t case_index, const Steps&)>;

  // Locks and reads the file without changing it, or makes one with the header `fresh`.
  Checkpoint(std::filesystem::path path, const checkpoint::Header& fresh);

  const checkpoint::Header& header() const { return header_; }

  // Cuts the file at its first torn or damaged record, and gives the number of bytes lost.
  std::size_t drop_damaged_end();

  // Gives the file another header and converts each case's records, all at once or not at all.
  void rewrite(const checkpoint::Header& header, const Convert& convert);

  // Any number of threads may find, save and sync at once.
  checkpoint::Record find(checkpoint::StepId id);  // with no trials if the step was never saved
  std::vector<checkpoint::StepId> steps_of(std::uint64_t first_case, std::uint64_t end_case);
  void save(checkpoint::StepId id, const Tally& tally);
  void sync();  // waits until all is on the disk, as save() does every two seconds

  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  struct Descriptor {
    int number = -1;

    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(-1); }
    void reset(int next);
  };

  void open_and_lock();
  void load(std::string_view fresh_header);
  std::string read(checkpoint::ByteRange range) const;
  void append(std::string_view bytes);
  void compact();
  [[noreturn]] void fail(int error) const;

  std::filesystem::path path_;
  checkpoint::Header header_;

  std::mutex mutex_;  // guards all below
  Descriptor file_;
  // Long-lived nodes among the samplers' short-lived buffers would waste 10 kB of heap a case.
  std::pmr::monotonic_buffer_resource pool_;
  std::pmr::map<checkpoint::StepId, checkpoint::ByteRange> records_{&pool_};
  std::size_t size_ = 0;
  std::size_t damaged_bytes_ = 0;  // that follow `size_` in the file
  std::size_t live_bytes_ = 0;     // of the records that are not superseded
  std::chrono::steady_clock::time_point synced_ = std::chrono::steady_clock::now();
};

}  // namespace truehit
