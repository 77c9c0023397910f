// A file of the tallies that a run has rolled so far.
#pragma once

#include <chrono>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory_resource>
#include <mutex>
#include <string>
#include <string_view>

#include "engine/commands/run/checkpoint/format.h"

namespace truehit {

// A record is appended as soon as it is saved, so a kill loses none but a torn last one. Any number
// of threads may use it at once. Each failure is an InputError that names the file.
class Checkpoint {
 public:
  // Makes the file, or takes up an earlier one. A file that it refuses is left as it was.
  Checkpoint(std::filesystem::path path, const Fingerprint& fingerprint);

  // What was cut from the file's end, from its first torn or damaged record on.
  std::size_t dropped_bytes() const { return dropped_bytes_; }

  // The first trials of a step; none if it was never saved.
  Tally find(StepId id);

  void save(StepId id, const Tally& tally);

  // Waits until all is on the disk. Saving does so too, every two seconds.
  void sync();

 private:
  struct Descriptor {
    int number = -1;

    Descriptor() = default;
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { reset(-1); }
    void reset(int next);
  };

  std::size_t open_and_lock();
  void take_up(std::size_t size, const Fingerprint& fingerprint);
  std::string read(checkpoint::Extent extent) const;
  void append(std::string_view bytes);
  void compact();
  [[noreturn]] void fail(int error) const;
  [[noreturn]] void refuse(std::string_view reason) const;

  std::filesystem::path path_;
  std::string header_;
  std::size_t dropped_bytes_ = 0;

  std::mutex mutex_;  // guards all below
  Descriptor file_;
  // Lasting nodes among the samplers' brief buffers would fragment the heap, by 10 kB a case.
  std::pmr::monotonic_buffer_resource pool_;
  std::pmr::map<StepId, checkpoint::Extent> records_{&pool_};
  std::size_t size_ = 0;
  std::size_t live_bytes_ = 0;  // of the records that are not superseded
  std::chrono::steady_clock::time_point synced_ = std::chrono::steady_clock::now();
};

}  // namespace truehit
