#include "cluster/wire.hpp"

#include "format/economy_file.hpp"
#include "model/base/bytes.hpp"
#include "model/spec/event_rows.hpp"

namespace ducat::cluster {
namespace {

// One list of fields serves both directions, so that they cannot drift apart.

struct Encoder {
  model::ByteWriter out;

  template <class... Parts>
  void operator()(const Parts&... parts) {
    out.put(parts...);
  }
  void type(model::EventType of) { out.put(of); }
  void operator()(const std::optional<std::int64_t>& whole) { out.put(whole.has_value(), whole.value_or(0)); }
  template <class Element>
  const std::vector<Element>& list(const std::vector<Element>& elements) {
    out.put(elements.size());
    return elements;
  }
  void config(const std::shared_ptr<const model::Config>& config) {
    out.put(config->source.file_name, config->source.toml, config->source.catalog, config->source.format,
            config->source.listings, config->source.zone);
  }
};

struct Decoder {
  model::ByteReader in;

  template <class... Parts>
  void operator()(Parts&... parts) {
    in.get(parts...);
  }
  void type(model::EventType& of) {
    const auto place = in.next<std::size_t>();
    if (in.expect(place < model::event_specs.size())) of = model::event_specs.at(place).type;
  }
  void operator()(std::optional<std::int64_t>& whole) {
    const bool present = in.next<bool>();
    const auto value = in.next<std::int64_t>();
    if (present) whole = value;
  }
  template <class Element>
  std::vector<Element>& list(std::vector<Element>& elements) {
    elements.resize(in.count());
    return elements;
  }
  void config(std::shared_ptr<const model::Config>& config) {
    model::ConfigSource source;
    in.get(source.file_name, source.toml, source.catalog, source.format, source.listings, source.zone);
    config = format::parse_economy(std::move(source)).config;
  }
};

template <class Coder, class AnyHeader>
void code_header(Coder& code, AnyHeader& header) {
  code(header.kind, header.lineage, header.session, header.number, header.applied, header.mark, header.node,
       header.timeout);
}

template <class Coder, class AnyRequest>
void code_request(Coder& code, AnyRequest& request) {
  auto& command = request.command;
  code.type(command.type);
  code(request.kind, command.id);
  if (request.kind == runtime::Request::Kind::part)
    return code(request.part.bytes, request.part.index, request.part.is_last);
  if (model::has_lines(command.type)) {
    code(command.player, command.market, command.vendor, command.side);
    model::each_term([&](const auto& term) { code(command.terms.*term.field); });
    for (auto& line : code.list(command.lines)) {
      code(line.item, line.quantity, line.quality, line.listing, line.base_price);
      code(line.limit);
    }
    for (auto& price : code.list(request.held)) code(price);
    return;
  }
  for (const model::NameField& field : model::name_fields) code(command.*field.text);
  code(command.value, command.pin.buy, command.pin.sell, command.reason.who, command.reason.why);
  code(command.new_name, command.seller, command.currency, command.coins);
  code(command.terms.wallet);
  code(command.units);
  code(command.last_seen);
  for (auto& stat : code.list(command.stats)) code(stat.name, stat.value, stat.add);
  if (command.type == model::EventType::config) code.config(command.config);
}

}  // namespace

std::string encode(const Header& header) {
  std::string bytes;
  Encoder code{model::ByteWriter(bytes)};
  code(protocol);
  code_header(code, header);
  return bytes;
}

std::string encode(const runtime::Request& request) {
  std::string bytes;
  Encoder code{model::ByteWriter(bytes)};
  code_request(code, request);
  return bytes;
}

std::optional<runtime::Request> decode_request(std::string_view bytes) {
  Decoder code{model::ByteReader(bytes)};
  runtime::Request request;
  code_request(code, request);
  return code.in.sound() ? std::optional(std::move(request)) : std::nullopt;
}

std::optional<Message> decode_message(std::string_view bytes) {
  Decoder code{model::ByteReader(bytes)};
  Message message;
  code.in.expect(code.in.next<std::uint32_t>() == protocol);
  code_header(code, message.header);
  while (!code.in.done()) {
    runtime::Request& request = message.requests.emplace_back();
    code_request(code, request);
    code.in.expect((request.command.side == Side::buy || request.command.side == Side::sell) &&
                   (request.held.empty() || request.held.size() == request.command.lines.size()));
  }
  if (!code.in.sound()) return std::nullopt;
  return message;
}

}  // namespace ducat::cluster
