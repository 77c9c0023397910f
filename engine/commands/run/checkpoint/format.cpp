#include "engine/commands/run/checkpoint/format.h"

#include <fmt/format.h>

#include <utility>

#include "engine/text/error.h"

namespace truehit::checkpoint {
namespace {

constexpr std::string_view kMagic = "truehit checkpoint\n";

void require_sound(bool holds) {
  if (!holds) throw InputError("a record is damaged");
}

std::string framed(const ByteWriter& contents) {
  return ByteWriter().text(contents.bytes()).word(checksum(contents.bytes())).bytes();
}

// No frame is empty, so the zeros that a power cut can leave are not taken for one.
ByteReader open_frame(ByteReader& in) {
  const std::string_view contents = in.text();
  require_sound(!contents.empty() && in.word() == checksum(contents));
  return ByteReader(contents);
}

RuleNames read_rule_names(ByteReader& in) {
  RuleNames rule{std::string(in.text()), in.word()};
  for (std::uint64_t outputs = in.word(); outputs > 0; --outputs) {
    OutputNames output{std::string(in.text()), std::string(in.text())};
    for (std::uint64_t choices = in.word(); choices > 0; --choices) {
      const std::uint64_t value = in.word();
      output.choices.emplace(in.text(), value);
    }
    rule.outputs.push_back(std::move(output));
  }
  return rule;
}

Header read_header_frame(ByteReader in, std::uint64_t format) {
  Header header{.fingerprint = Fingerprint::read(in), .format = format};
  if (format == 1) {
    header.release = "0.1.0";
    header.streams = header.fingerprint.sums[Fingerprint::kRelease];
    return header;
  }
  header.release = in.text();
  header.streams = in.word();
  for (std::uint64_t left = in.word(); left > 0; --left) {
    header.rules.push_back(read_rule_names(in));
  }
  for (std::uint64_t left = in.word(); left > 0; --left) header.history.emplace_back(in.text());
  return header;
}

Header read_header(ByteReader& in) {
  std::uint64_t format = 0;
  try {
    format = in.word();
    if (format >= 1 && format <= kFormat) return read_header_frame(open_frame(in), format);
  } catch (const InputError&) {
    throw InputError("its header is damaged");
  }
  throw InputError(
      fmt::format("it has format {}, and this release reads up to format {}", format, kFormat));
}

}  // namespace

std::string header_bytes(const Header& header) {
  ByteWriter out;
  header.fingerprint.write(out);
  out.text(header.release).word(header.streams).word(header.rules.size());
  for (const RuleNames& rule : header.rules) {
    out.text(rule.name).word(rule.text_checksum).word(rule.outputs.size());
    for (const OutputNames& output : rule.outputs) {
      out.text(output.name).text(output.kind).word(output.choices.size());
      for (const auto& [name, value] : output.choices) out.word(value).text(name);
    }
  }
  out.word(header.history.size());
  for (const std::string& warning : header.history) out.text(warning);
  return std::string(kMagic) + ByteWriter().word(kFormat).bytes() + framed(out);
}

std::string record_bytes(StepId id, const Tally& tally, std::span<const std::uint64_t> missed) {
  ByteWriter out;
  out.word(id.case_index).word(id.step).tally(tally);
  for (const std::uint64_t trials : missed) out.word(trials);
  return framed(out);
}

Contents read_contents(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) throw InputError("it is not a checkpoint");
  ByteReader in(bytes.substr(kMagic.size()));
  Contents contents{.header = read_header(in), .sound_bytes = bytes.size() - in.left()};
  try {
    while (in.left() > 0) {
      ByteReader record = open_frame(in);
      const StepId id{record.word(), record.word()};
      const std::size_t end = bytes.size() - in.left();
      contents.records[id] = {contents.sound_bytes, end - contents.sound_bytes};
      contents.sound_bytes = end;
    }
  } catch (const InputError&) {
    return contents;  // past a fault, not even the lengths can be trusted
  }
  return contents;
}

Record read_record(std::string_view bytes, std::uint64_t format) {
  ByteReader frame(bytes);
  ByteReader in = open_frame(frame);
  in.word();  // the case and the step
  in.word();
  Record record{in.tally(format >= 3)};
  for (const OutputTally& output : record.tally.outputs) {
    record.missed.push_back(in.left() > 0 ? in.word() : 0);
    require_sound(record.missed.back() <= record.tally.trials - output.n());
  }
  return record;
}

}  // namespace truehit::checkpoint
