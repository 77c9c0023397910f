// This process's place among those that mpirun or srun started.
#pragma once

#include <memory>

#include "engine/commands/run/cluster/leader.h"
#include "engine/commands/run/cluster/worker.h"

namespace truehit::cli {

class Ranks {
 public:
  // Does nothing in a process that was started alone. If there are several that cannot reach each
  // other, the first throws an InputError. The standard output of every other rank is discarded.
  void join();

  bool is_first() const { return is_first_; }
  bool are_several() const { return network_ != nullptr; }

  // A process has a leader or a worker, or neither if it is alone.
  Leader* leader() const { return leader_.get(); }
  Worker* worker() const { return worker_.get(); }

 private:
  bool is_first_ = true;
  std::unique_ptr<Network> network_;
  std::unique_ptr<Leader> leader_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace truehit::cli
