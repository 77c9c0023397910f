#include "tools/mpi/mpi_network.h"

#ifdef TRUEHIT_MPI

#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <mutex>
#include <thread>

#include "engine/text/error.h"

namespace truehit {
namespace {

// MPI's own waiting calls spin on a core, which the trials need, so MpiNetwork polls with growing
// pauses. Only one thread is in MPI at a time. MPI itself ends the job on any error.
class MpiNetwork final : public Network {
 public:
  MpiNetwork() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
    if (provided < MPI_THREAD_SERIALIZED) {
      MPI_Finalize();
      throw SystemError("this MPI library does not support threads.", "Build with one that does.");
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }

  ~MpiNetwork() override { MPI_Finalize(); }
  MpiNetwork(const MpiNetwork&) = delete;
  MpiNetwork& operator=(const MpiNetwork&) = delete;

  unsigned rank() const override { return static_cast<unsigned>(rank_); }
  unsigned size() const override { return static_cast<unsigned>(size_); }

  void send(unsigned to, const std::string& bytes) override {
    MPI_Request request = MPI_REQUEST_NULL;
    std::unique_lock lock(mutex_);
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(to), 0,
              MPI_COMM_WORLD, &request);
    finish(request, lock);
  }

  Message receive() override {
    MPI_Status status{};
    std::unique_lock lock(mutex_);
    poll(lock, [&](int& found) { MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, &status); });
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    Message message{static_cast<unsigned>(status.MPI_SOURCE), std::string(size, '\0')};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Irecv(message.bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, &request);
    finish(request, lock);
    return message;
  }

 private:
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

  int rank_ = 0;
  int size_ = 1;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Network> start_mpi() {
  return std::make_unique<MpiNetwork>();
}

}  // namespace truehit

#else

std::unique_ptr<truehit::Network> truehit::start_mpi() {
  return nullptr;
}

#endif
