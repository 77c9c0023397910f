#include "engine/api/call.h"

#include "engine/text/error.h"
#include "engine/text/given_files.h"

namespace truehit::api {
namespace {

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
