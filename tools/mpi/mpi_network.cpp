#include "tools/mpi/mpi_network.h"

#ifdef TRUEHIT_MPI

#include <mpi.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "engine/text/error.h"

namespace truehit {
namespace {

constexpr int kWorkTag = 0;
constexpr int kBeatTag = 1;
constexpr int kLastBeatTag = 2;

// Calls a function over and over, with a pause before each call, until it is destroyed.
class Ticker {
 public:
  Ticker(std::chrono::duration<double> pause, std::function<void()> tick)
      : thread_([this, pause, tick = std::move(tick)] {
          std::unique_lock lock(mutex_);
          while (!ended_.wait_for(lock, pause, [&] { return is_ended_; })) {
            lock.unlock();
            tick();
            lock.lock();
          }
        }) {}

  ~Ticker() {
    std::unique_lock lock(mutex_);
    is_ended_ = true;
    lock.unlock();
    ended_.notify_one();
    thread_.join();
  }

  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;

 private:
  std::mutex mutex_;
  std::condition_variable ended_;
  bool is_ended_ = false;
  std::thread thread_;
};

// MPI's own waiting calls spin on a core, which the trials need, so MpiNetwork polls with growing
// pauses. Only one thread is in MPI at a time. MPI itself ends the process on any error.
class MpiNetwork final : public Network {
 public:
  explicit MpiNetwork(RankWatch watch) : watch_(std::move(watch)) {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) {
      MPI_Finalize();
      throw SystemError("this MPI library does not support threads.", "Build with one that does.");
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    peers_ = std::vector<Peer>(rank_ == 0 ? size_ - 1 : 1);
    for (int next = rank_ == 0 ? 1 : 0; Peer & peer : peers_) peer.rank = next++;
    heart_.emplace(watch_.timeout / kTicksToTimeout, [this] { exchange_beats(); });
    watchdog_.emplace(watch_.timeout / kTicksToTimeout, [this] { count_silence(); });
  }

  // The heartbeats go on until every rank is done, and then all are read, as MPI demands. The
  // watchdog outlasts MPI_Finalize, which would wait for a dead rank without end.
  ~MpiNetwork() override {
    std::unique_lock lock(mutex_);
    MPI_Request everyone = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &everyone);
    finish(everyone, lock);
    lock.unlock();
    heart_.reset();
    lock.lock();
    for (const Peer& peer : peers_) send_beat(peer, kLastBeatTag);
    for (Peer& peer : peers_) {
      for (MPI_Status status{}; status.MPI_TAG != kLastBeatTag;) {
        poll(lock, [&](int& found) {
          MPI_Iprobe(peer.rank, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
        });
        std::string unread(size_of(status), '\0');
        read(status, unread, lock);
      }
    }
    MPI_Finalize();
    watchdog_.reset();
  }

  MpiNetwork(const MpiNetwork&) = delete;
  MpiNetwork& operator=(const MpiNetwork&) = delete;

  unsigned rank() const override { return static_cast<unsigned>(rank_); }
  unsigned size() const override { return static_cast<unsigned>(size_); }

  void send(unsigned to, const std::string& bytes) override {
    MPI_Request request = MPI_REQUEST_NULL;
    std::unique_lock lock(mutex_);
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(to),
              kWorkTag, MPI_COMM_WORLD, &request);
    finish(request, lock);
  }

  Message receive() override {
    MPI_Status status{};
    std::unique_lock lock(mutex_);
    poll(lock, [&](int& found) {
      MPI_Iprobe(MPI_ANY_SOURCE, kWorkTag, MPI_COMM_WORLD, &found, &status);
    });
    Message message{static_cast<unsigned>(status.MPI_SOURCE), std::string(size_of(status), '\0')};
    read(status, message.bytes, lock);
    return message;
  }

 private:
  static constexpr int kTicksToTimeout = 30;

  struct Peer {
    int rank = 0;
    std::atomic<int> silent_ticks = 0;
  };

  static std::size_t size_of(const MPI_Status& status) {
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    return static_cast<std::size_t>(size);
  }

  static void read(const MPI_Status& status, std::string& bytes,
                   std::unique_lock<std::mutex>& lock) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, status.MPI_SOURCE,
              status.MPI_TAG, MPI_COMM_WORLD, &request);
    finish(request, lock);
  }

  // Nothing waits for a heartbeat to arrive, since one to a dead rank never does.
  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker)
  static void send_beat(const Peer& to, int tag) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(nullptr, 0, MPI_BYTE, to.rank, tag, MPI_COMM_WORLD, &request);
    MPI_Request_free(&request);
  }
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

  void exchange_beats() {
    std::unique_lock lock(mutex_);
    for (Peer& peer : peers_) {
      send_beat(peer, kBeatTag);
      for (std::string empty;;) {
        int found = 0;
        MPI_Status status{};
        MPI_Iprobe(peer.rank, kBeatTag, MPI_COMM_WORLD, &found, &status);
        if (found == 0) break;
        read(status, empty, lock);
        peer.silent_ticks = 0;
      }
    }
  }

  // It makes no call to MPI, which may hang. It counts its own ticks and not the clock's, so that a
  // job which is suspended as a whole goes on afterwards.
  void count_silence() {
    for (Peer& peer : peers_) {
      if (++peer.silent_ticks > kTicksToTimeout)
        watch_.give_up(rank(), static_cast<unsigned>(peer.rank));
    }
  }

  template <class Test>
  static void poll(std::unique_lock<std::mutex>& lock, const Test& test) {
    using std::chrono::microseconds;
    for (microseconds pause{10};; pause = std::min(pause + pause / 4, microseconds{500})) {
      int done = 0;
      test(done);
      if (done != 0) return;
      lock.unlock();
      std::this_thread::sleep_for(pause);
      lock.lock();
    }
  }

  static void finish(MPI_Request& request, std::unique_lock<std::mutex>& lock) {
    poll(lock, [&](int& done) { MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE); });
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }

  RankWatch watch_;
  int rank_ = 0;
  int size_ = 1;
  std::mutex mutex_;
  std::vector<Peer> peers_;
  std::optional<Ticker> heart_;
  std::optional<Ticker> watchdog_;
};

}  // namespace

std::unique_ptr<Network> start_mpi(const RankWatch& watch) {
  return std::make_unique<MpiNetwork>(watch);
}

}  // namespace truehit

#else

std::unique_ptr<truehit::Network> truehit::start_mpi(const RankWatch& /*watch*/) {
  return nullptr;
}

#endif
