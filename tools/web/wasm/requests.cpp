// Answers the page's requests, which tools/web/src/engine/protocol.ts lists.
//
// A request is JSON, followed by the bytes of its files or of a tally. An answer is any bytes,
// followed by JSON.
#include <cmath>
#include <map>
#include <memory>
#include <new>
#include <optional>
#include <sstream>
#include <utility>

#include "engine/methods/tally/bytes.h"
#include "engine/scenario/load.h"
#include "engine/text/given_files.h"
#include "tools/call/call.h"
#include "tools/import/kancolle/log/recognise.h"
#include "tools/web/wasm/host.h"
#include "tools/web/wasm/problems.h"
#include "tools/web/wasm/roller.h"
#include "tools/web/wasm/staged_trials.h"
#include "tools/web/wasm/vocabulary.h"

namespace truehit::web {
namespace {

std::string text_at(JsonValue request, std::string_view key) {
  return std::string(request.at(key).text());
}

std::uint64_t count_at(JsonValue request, std::string_view key) {
  return std::stoull(text_at(request, key));
}

std::map<std::string, std::string> take_files(JsonValue request) {
  std::map<std::string, std::string> files;
  for (const JsonValue path : request.at("files").elements()) {
    files[std::string(path.string())] = take_from_host();
  }
  return files;
}

// All that one worker remembers: its last command, or the scenario that it rolls.
class Session {
 public:
  void answer(JsonValue request, JsonWriter& json) {
    const std::string kind = text_at(request, "kind");
    if (kind == "vocabulary") return write_vocabulary(json);
    if (kind == "decode") return decode(request, json);
    if (kind == "recognise") return recognise(request, json);
    if (kind == "call") return begin_call(request, json);
    if (kind == "add") return add_slice(request);
    if (kind == "repeat") return repeat_run(request, json);
    if (kind == "write") return give_to_host(reply_.written(text_at(request, "format")));
    if (kind == "load") return load(request, json);
    if (kind == "roll") return roll(request, json);
    request.at("kind").fail_expecting("a kind of request");
  }

  Spelling spelling() const { return spelling_in(call_.command); }

 private:
  void decode(JsonValue request, JsonWriter& json) const {
    std::vector<Message> warnings;
    const Loader loader{.encoding = text_at(request, "encoding"),
                        .warn = [&](const Message& warning) { warnings.push_back(warning); }};
    auto file = take_files(request).extract(text_at(request, "path"));
    give_to_host(loader.decode(file.key(), std::move(file.mapped())));
    write_messages(json.key("warnings"), warnings, spelling());
  }

  static void recognise(JsonValue request, JsonWriter& json) {
    const auto contents = take_files(request);
    const kancolle::LogKind kind =
        kancolle::recognise_log(text_at(request, "path"), GivenFiles(contents, disk()));
    json.field("is_battle_log",
               kind == kancolle::LogKind::kPoi || kind == kancolle::LogKind::kObserver);
  }

  void begin_call(JsonValue request, JsonWriter& json) {
    reply_ = {};
    trials_ = {};
    call_ = {.command = text_at(request, "command")};
    call_.spelling = spelling();
    call_.files = take_files(request);
    for (const JsonValue argument : request.at("arguments").members()) {
      call::Words& values = call_.arguments[std::string(argument.key())];
      for (const JsonValue value : argument.elements()) values.emplace_back(value.string());
    }
    call_.prepare_run = [this](RunRequest& run) {
      if (StagedTrials::can_serve(run)) run.options.trials = &trials_;
    };
    perform(json);
    trials_.write_orders(json.key("orders"));
  }

  void perform(JsonWriter& json) {
    std::vector<Message> warnings;
    const Control control{
        .progress =
            [](const Progress& progress) {
              const double by_count =
                  static_cast<double>(progress.done) / static_cast<double>(progress.total);
              host_progress(progress.fraction.value_or(progress.total > 0 ? by_count : NAN));
            },
        .warn = [&](const Message& warning) { warnings.push_back(warning); }};
    reply_ = {};  // first, so that two are never held at once
    reply_ = call::perform(call_, control);
    json.field("passed", reply_.passed());
    write_messages(json.key("warnings"), warnings, spelling());
    write_messages(json.key("notes"), reply_.notes, spelling());
    write_problems(json.key("complaints"), reply_.complaints, spelling());
  }

  void add_slice(JsonValue request) {
    const auto index = static_cast<std::size_t>(count_at(request, "index"));
    const std::string bytes = take_from_host();
    if (request.find("error")) {
      trials_.add_error(index, count_at(request, "first"), text_at(request, "error"));
    } else {
      trials_.add(index, ByteReader(bytes).tally());
    }
  }

  // The run's own clock and threads would be those of this last pass alone.
  void repeat_run(JsonValue request, JsonWriter& json) {
    const double earlier_seconds = request.at("seconds").number();
    perform(json);
    auto results = std::make_shared<Results>(*reply_.results);
    results->summary.seconds += earlier_seconds;
    results->facts.threads = static_cast<unsigned>(count_at(request, "workers"));
    reply_.results = results;
    reply_.report = call::report_of(reply_.results);
  }

  void load(JsonValue request, JsonWriter& json) {
    roller_.reset();
    const auto contents = take_files(request);
    const GivenFiles files(contents, disk());
    const std::vector paths{text_at(request, "path")};
    Scenario scenario = std::move(load_scenarios(paths, {}, {.files = &files}).front());
    json.field("cases", scenario.case_count());
    roller_.emplace(std::move(scenario));
  }

  void roll(JsonValue request, JsonWriter& json) {
    const JsonValue order = request.at("order");
    try {
      const Tally tally = roller_.value().roll(
          text_at(order, "id"), {count_at(order, "seed"), count_at(order, "hash")},
          {count_at(request, "first"), count_at(request, "count")});
      give_to_host(ByteWriter().tally(tally).bytes());
    } catch (const TrialError& error) {
      json.field("error", error.what());
    }
  }

  call::Call call_;
  StagedTrials trials_;
  call::Reply reply_;
  std::optional<Roller> roller_;
};

template <class Write>
void give_object(const Write& write) {
  std::ostringstream out;
  out.exceptions(std::ios::badbit);
  JsonWriter json(out);
  write(json.open_object());
  json.close_object().finish();
  give_to_host(out.str());
}

void give_problems(std::span<const Diagnostic> diagnostics, Spelling spelling) {
  give_object(
      [&](JsonWriter& json) { write_problems(json.key("problems"), diagnostics, spelling); });
}

}  // namespace

// Gives false if the memory ran out, when there may be none left to say so in.
extern "C" bool answer_request() {
  static Session session;
  try {
    const JsonDocument request("request", take_from_host());
    give_object([&](JsonWriter& json) { session.answer(request.root(), json); });
  } catch (const Error& error) {
    give_problems(error.diagnostics(), session.spelling());
  } catch (const std::bad_alloc&) {
    return false;
  } catch (const std::length_error&) {
    return false;
  } catch (const std::exception& error) {
    give_problems(
        std::vector{Diagnostic{.message = std::string("truehit failed: ") + error.what()}},
        session.spelling());
  }
  return true;
}

}  // namespace truehit::web
