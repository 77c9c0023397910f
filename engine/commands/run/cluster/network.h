// All that a run needs of MPI, or of anything else that carries messages between processes.
#pragma once

#include <string>

namespace truehit {

// The processes are ranks, numbered from 0. Messages from one to another arrive in order. Any
// number of threads may send while one receives.
class Network {
 public:
  struct Message {
    unsigned from = 0;
    std::string bytes;
  };

  virtual ~Network() = default;

  virtual unsigned rank() const = 0;
  virtual unsigned size() const = 0;

  // May wait until the other rank receives.
  virtual void send(unsigned to, const std::string& bytes) = 0;

  // Waits for the next message from any rank.
  virtual Message receive() = 0;
};

}  // namespace truehit
