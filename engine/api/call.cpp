#include "engine/api/call.h"

#include "engine/text/error.h"

namespace truehit::api {
namespace {

// The caller's files, and behind them the disk.
class GivenFiles final : public Files {
 public:
  explicit GivenFiles(const std::map<std::string, std::string>& given) {
    for (const auto& [path, contents] : given) {
      given_[std::filesystem::path(path).lexically_normal()] = contents;
    }
  }

  Kind kind(const std::filesystem::path& path) const override {
    return given_.contains(path.lexically_normal()) ? Kind::kFile : Files::kind(path);
  }

  std::string read(const std::filesystem::path& path, SizeLimit limit) const override {
    const auto found = given_.find(path.lexically_normal());
    if (found == given_.end()) return Files::read(path, limit);
    limit.check(path, found->second.size());
    return std::string(found->second);
  }

 private:
  std::map<std::filesystem::path, std::string_view> given_;
};

InputError published(const truehit::InputError& error) {
  const Place& place = error.diagnostics().front().place;
  InputError copy(error.what());
  copy.file = place.file;
  copy.line = place.line;
  copy.column = place.column;
  return copy;
}

}  // namespace

void call(const Options& options,
          const std::function<void(const Settings&, const Control&)>& command) {
  const GivenFiles files(options.files);
  Control control{.stop = options.stop, .files = &files};
  if (options.progress) {
    control.progress = [&](const truehit::Progress& now) {
      options.progress({std::string(now.unit), now.done, now.total, now.fraction});
    };
  }
  if (options.warn) control.warn = [&](const Message& text) { options.warn(text.spelled()); };
  try {
    if (!options.format.empty()) format_named(options.format);  // refused before any long work
    command({options.threads,
             options.seed,
             {options.exact_budget, options.exact_memory},
             options.alpha,
             options.confidence,
             options.encoding},
            control);
  } catch (const truehit::InputError& error) {
    throw published(error);
  } catch (const truehit::Interrupted& stopped) {
    throw Interrupted(stopped.what());
  }
}

}  // namespace truehit::api
