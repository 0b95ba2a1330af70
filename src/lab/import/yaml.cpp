#include "lab/import/yaml.hpp"

#include <yaml.h>

#include <algorithm>
#include <charconv>
#include <span>

#include "format/csv.hpp"

namespace ducat::importing {
namespace {

std::optional<std::string_view> scalar_of(const yaml_node_t* node) {
  if (node == nullptr || node->type != YAML_SCALAR_NODE) return std::nullopt;
  return std::string_view(reinterpret_cast<const char*>(node->data.scalar.value), node->data.scalar.length);
}

}  // namespace

Yaml Yaml::parse(std::string_view bytes) {
  Yaml file;
  file.document_.reset(new yaml_document_t{}, [](yaml_document_t* document) {
    yaml_document_delete(document);
    delete document;
  });
  yaml_parser_t parser{};
  if (yaml_parser_initialize(&parser) == 0) throw std::bad_alloc();
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> cleanup(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  if (yaml_parser_load(&parser, file.document_.get()) == 0) {
    if (parser.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    const std::size_t line =
        parser.error == YAML_READER_ERROR
            ? static_cast<std::size_t>(std::ranges::count(bytes.substr(0, parser.problem_offset), '\n'))
            : parser.problem_mark.line;
    throw YamlFault(static_cast<std::uint32_t>(line + 1), model::text("this is not YAML: ", parser.problem));
  }
  return file.child(yaml_document_get_root_node(file.document_.get()) != nullptr ? 1 : 0, "the file");
}

Yaml Yaml::child(int node, std::string_view key) const {
  Yaml found;
  found.document_ = document_;
  found.node_ = node;
  found.key_ = key;
  const yaml_node_t* const value = yaml_document_get_node(document_.get(), node);
  found.line_ = value != nullptr ? static_cast<std::uint32_t>(value->start_mark.line + 1) : line_;
  return found;
}

Yaml Yaml::operator[](std::string_view key) const {
  const yaml_node_t* const node = yaml_document_get_node(document_.get(), node_);
  if (node == nullptr || scalar_of(node) == "") return child(0, key);
  if (node->type != YAML_MAPPING_NODE) refuse("has no keys");
  for (const yaml_node_pair_t& pair :
       std::span(node->data.mapping.pairs.start, node->data.mapping.pairs.top)) {
    if (scalar_of(yaml_document_get_node(document_.get(), pair.key)) == key) return child(pair.value, key);
  }
  return child(0, key);
}

std::vector<Yaml> Yaml::list() const {
  const yaml_node_t* const node = yaml_document_get_node(document_.get(), node_);
  std::vector<Yaml> entries;
  if (node == nullptr || scalar_of(node) == "") return entries;
  if (node->type != YAML_SEQUENCE_NODE) refuse("is not a list");
  for (const int entry : std::span(node->data.sequence.items.start, node->data.sequence.items.top))
    entries.push_back(child(entry, "the entry"));
  return entries;
}

std::string Yaml::text() const {
  const std::optional<std::string_view> scalar = scalar_of(yaml_document_get_node(document_.get(), node_));
  if (!scalar) refuse(node_ == 0 ? "is missing" : "is not one value");
  return std::string(*scalar);
}

std::int64_t Yaml::whole() const {
  const std::string digits = text();
  std::uint32_t number = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, number);
  if (error != std::errc() || end != last)
    refuse(format::in_quotes(digits) + " is not a whole number from 0 to 4294967295");
  return number;
}

bool Yaml::flag() const {
  const std::string word = format::column_key(text());
  if (word != "true" && word != "false") refuse(format::in_quotes(word) + " is not true or false");
  return word == "true";
}

void Yaml::refuse(const std::string& cause) const { throw YamlFault(line_, model::text(key_, ' ', cause)); }

}  // namespace ducat::importing
