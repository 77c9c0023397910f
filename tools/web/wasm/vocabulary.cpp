#include "tools/web/wasm/vocabulary.h"

#include <map>
#include <string_view>

#include "engine/methods/tally/sampler.h"
#include "engine/report/formats.h"
#include "engine/rule/keywords.h"
#include "engine/rule/list_functions.h"
#include "engine/rule/operators.h"
#include "engine/rule/syntax.h"
#include "tools/call/command.h"

namespace truehit::web {
namespace {

void write_functions(JsonWriter& json) {
  struct Signature {
    std::string_view parameters;
    bool draws = false;
  };
  std::map<std::string_view, Signature> functions;
  for (const rule::Reduction& reduction : rule::kReductions) functions[reduction.name] = {"xs"};
  for (const Primitive& primitive : kPrimitives) {
    functions[primitive.name] = {primitive.parameters, primitive.draw.has_value()};
  }
  for (const ListFunction function : kAllListFunctions) {
    const ListFunctionTraits row = traits(function);
    functions[row.name] = {row.parameters, row.draws};
  }
  json.open_array();
  for (const auto& [name, signature] : functions) {
    json.open_object().field("name", name).field("parameters", signature.parameters);
    json.field("draws", signature.draws).close_object();
  }
  json.close_array();
}

void write_argument(JsonWriter& json, const call::Argument& argument) {
  json.open_object().field("key", argument.key()).field("help", argument.help);
  const std::size_t space = argument.form.find(' ');
  json.field("form", space == std::string::npos ? "" : argument.form.substr(space + 1));
  json.field("is_flag", argument.kind == call::Argument::Kind::kFlag);
  json.field("is_required", argument.is_required);
  json.field("repeats", argument.repeats == call::Argument::Repeats::kAllCount);
  json.key("choices").values(argument.choices).close_object();
}

void write_commands(JsonWriter& json, const call::Command& parent) {
  for (const call::Command& command : parent.subcommands) {
    json.key(command.called.substr(command.called.find(' ') + 1)).open_object();
    json.field("summary", command.summary).key("arguments").open_array();
    for (const call::Argument& argument : command.arguments) {
      if (!argument.directs_output) write_argument(json, argument);
    }
    json.close_array().close_object();
    write_commands(json, command);
  }
}

}  // namespace

void write_vocabulary(JsonWriter& json) {
  json.field("chunk_trials", kChunkTrials);
  json.key("reserved").values(rule::kReservedWords);
  json.key("unreserved").values(rule::kUnreservedWords);
  json.key("types").values(rule::kTypeWords);
  write_functions(json.key("functions"));

  json.key("formats").open_array();
  for (const std::string& name : format_names()) {
    json.open_object().field("name", name);
    json.field("extension", format_named(name).extension).close_object();
  }
  json.close_array();

  call::Command program("truehit", "");
  call::add_commands(program);
  write_commands(json.key("commands").open_object(), program);
  json.close_object();
}

}  // namespace truehit::web
