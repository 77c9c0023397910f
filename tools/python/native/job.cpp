#include "tools/python/native/job.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <utility>

#include "tools/call/progress_text.h"

namespace truehit::python {
namespace {

[[noreturn]] void fail_to_start(int error) {
  throw SystemError("cannot start a thread: " + std::generic_category().message(error) + ".");
}

}  // namespace

struct Job::Shared {
  explicit Shared(Work given) : work(std::move(given)) {
    if (event < 0) fail_to_start(errno);
  }
  ~Shared() { ::close(event); }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;

  template <class Change>
  void tell(const Change& change) {
    const std::scoped_lock lock(mutex);
    change();
    ::eventfd_write(event, 1);
  }

  std::vector<double> ask(Question question) {
    tell([&] { news.question = std::move(question); });
    std::unique_lock lock(mutex);
    answered.wait(lock, [&] { return answer || stop; });
    if (!answer) throw Interrupted();
    return std::exchange(answer, std::nullopt).value_or(std::vector<double>());
  }

  void show(const Progress& progress) {
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    if (taken.count() < call::kQuietSeconds) return;
    tell([&] { news.progress = call::progress_text(progress, taken.count()); });
  }

  void run() {
    try {
      const Control control{
          .stop = &stop,
          .progress = [this](const Progress& progress) { show(progress); },
          .warn = [this](const Message& text) { tell([&] { news.warnings.push_back(text); }); }};
      outcome = work(control, [this](Question question) { return ask(std::move(question)); });
    } catch (...) {
      error = std::current_exception();
    }
    tell([&] { news.is_done = true; });
  }

  Work work;
  const int event = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  const std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::atomic<bool> stop = false;
  Outcome outcome;
  std::exception_ptr error;
  std::mutex mutex;  // guards the rest
  std::condition_variable answered;
  News news;
  std::optional<std::vector<double>> answer;
};

Job::Job(Work work) : shared_(std::make_shared<Shared>(std::move(work))) {
  using Owner = std::shared_ptr<Shared>;
  const auto run = [](void* passed) -> void* {
    const std::unique_ptr<Owner> owner(static_cast<Owner*>(passed));
    (*owner)->run();
    return nullptr;
  };
  // The limits on a rule's depth assume a main thread's stack, which std::thread cannot ask for.
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, std::size_t{8} << 20);
  auto* const owner = new Owner(shared_);
  const int error = ::pthread_create(&thread_, &attributes, run, owner);
  ::pthread_attr_destroy(&attributes);
  if (error == 0) return;
  delete owner;
  fail_to_start(error);
}

Job::~Job() {
  stop();
  take_news().is_done ? ::pthread_join(thread_, nullptr) : ::pthread_detach(thread_);
}

int Job::descriptor() const {
  return shared_->event;
}

Job::News Job::take_news() {
  const std::scoped_lock lock(shared_->mutex);
  eventfd_t count = 0;
  ::eventfd_read(shared_->event, &count);
  return std::exchange(shared_->news, {.is_done = shared_->news.is_done});
}

void Job::answer(std::vector<double> values) {
  const std::scoped_lock lock(shared_->mutex);
  shared_->answer = std::move(values);
  shared_->answered.notify_one();
}

void Job::stop() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->stop = true;
  shared_->answered.notify_one();
}

Job::Outcome Job::take_outcome() {
  if (!take_news().is_done) throw std::logic_error("the job is not done");
  if (shared_->error) std::rethrow_exception(shared_->error);
  return std::move(shared_->outcome);
}

}  // namespace truehit::python
