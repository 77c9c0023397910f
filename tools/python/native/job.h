// A piece of the engine's work, on a thread of its own.
//
// That thread never touches Python. The caller's thread waits in Python, where it gets Ctrl-C,
// shows progress and calls the user's functions, with no lock held in between.
#pragma once

#include <pthread.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/commands/sample/sample.h"
#include "tools/call/call.h"

namespace truehit::python {

class Job {
 public:
  // The points at which the work needs one of the caller's formulas.
  struct Question {
    std::size_t formula = 0;
    std::vector<GivenFormula::Point> points;
  };

  // Waits for the caller's answer. Throws Interrupted once the job is stopped.
  using Ask = std::function<std::vector<double>(Question)>;
  using Outcome = std::variant<std::string, call::Reply, SampleResult>;
  using Work = std::function<Outcome(const Control&, const Ask&)>;

  // What has happened since the last look.
  struct News {
    bool is_done = false;
    std::vector<Message> warnings;
    std::string progress;  // empty if there is none to show
    std::optional<Question> question;
  };

  explicit Job(Work work);

  // Work that is not done is told to stop, and left to end by itself. It may be waiting for a pipe.
  ~Job();
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  int descriptor() const;  // readable while there is news
  News take_news();
  void answer(std::vector<double> values);
  void stop();

  // Once, after the news that it is done. Throws what the work threw.
  Outcome take_outcome();

 private:
  struct Shared;

  std::shared_ptr<Shared> shared_;
  pthread_t thread_{};
};

}  // namespace truehit::python
