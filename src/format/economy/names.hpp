// Checking that what a file names is defined.
#pragma once

#include <unordered_map>

#include "format/table.hpp"
#include "model/spec/config.hpp"

namespace ducat::format {

/// The names of one kind. Their text must outlive this.
class KnownNames {
 public:
  explicit KnownNames(const char* kind) : kind_(kind) {}
  template <class Def>
  KnownNames(const char* kind, const std::vector<Def>& defs) : kind_(kind) {
    for (const Def& def : defs) add(def.name);
  }

  /// Returns the name's place in the order of adding; for one that is known, its earlier place.
  std::size_t add(std::string_view name);
  /// The same for another way to say the name at `place`.
  std::size_t add_alias(std::string_view alias, std::size_t place);
  void reserve(std::size_t count);
  void rename(const char* kind) { kind_ = kind; }
  /// For when an error has lost some definitions, and reporting every use of them would bury it.
  void accept_any() { complete_ = false; }

  /// In the order of adding.
  std::optional<std::size_t> place_of(std::string_view name) const;
  std::optional<std::string_view> find(std::string_view name) const;
  /// The same, but an unknown name is reported at `where`.
  std::optional<std::string> resolve(std::string_view name, const Field& where) const;
  std::optional<std::string> read(const Field& field) const;
  std::vector<std::string> read_list(const Field& field) const;

 private:
  const char* kind_;
  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, std::size_t> places_;
  bool complete_ = true;
};

/// The items, by name or id, and their families and tags.
struct Goods {
  /// Reports a name or id that two items share.
  Goods(const std::vector<model::ItemDef>& defs, Report& report, Report& catalog_report, bool complete);

  /// Reads `items`, `families`, `tags` and `except`.
  model::Selector read_selector(Table& table) const;

  std::vector<const model::ItemDef*> distinct;  ///< by their places in `items`
  KnownNames items{"item"};
  KnownNames families{"family"};
  KnownNames tags{"tag"};
};

}  // namespace ducat::format
