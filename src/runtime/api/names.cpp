// From names to handles and back.
#include "runtime/core.hpp"

namespace ducat {
namespace {

using model::Kind;

template <class Made>
Result<Made> find_defined(runtime::Core& core, Kind kind, std::string_view name, Code missing,
                          const char* noun) {
  return core.read([&](const model::Engine& engine) -> Result<Made> {
    const model::Id id = engine.find(kind, name);
    if (id == 0) return model::refusal(missing, "there is no ", noun, " \"", name, '"');
    return core.handles().make<Made>(id);
  });
}

template <class Made>
Result<Made> intern_name(runtime::Core& core, Kind kind, std::string_view name) {
  return core.inspect([&](model::Engine& engine) -> Result<Made> {
    const Result<model::Id> id = engine.intern(kind, name);
    if (!id) return id.error();
    return core.handles().make<Made>(*id);
  });
}

template <class Tag>
Result<std::string> name_behind(runtime::Core& core, Kind kind, Handle<Tag> handle, const char* noun) {
  return core.inspect([&](const model::Engine& engine) -> Result<std::string> {
    if (!core.handles().owns(handle)) return runtime::bad_handle(noun, handle);
    return std::string(engine.name(kind, runtime::id_of(handle)));
  });
}

template <class Made>
std::vector<Made> handles_for(const runtime::Handles& handles, std::span<const model::Id> ids) {
  std::vector<Made> made;
  made.reserve(ids.size());
  for (const model::Id id : ids) made.push_back(handles.make<Made>(id));
  return made;
}

}  // namespace

Result<Item> Economy::item(std::string_view name) const {
  return find_defined<Item>(*core_, Kind::item, name, Code::unknown_item, "item");
}

Result<Item> Economy::item(std::uint64_t id) const {
  return runtime::guarded([&] { return item(std::to_string(id)); });
}

Result<Market> Economy::market(std::string_view name) const {
  return find_defined<Market>(*core_, Kind::market, name, Code::unknown_market, "market");
}

Result<Vendor> Economy::vendor(std::string_view name) const {
  return find_defined<Vendor>(*core_, Kind::vendor, name, Code::unknown_vendor, "vendor");
}

Result<Vendor> Economy::vendor(std::uint64_t id) const {
  return runtime::guarded([&] { return vendor(std::to_string(id)); });
}

Result<Listing> Economy::listing(std::string_view name) const {
  return find_defined<Listing>(*core_, Kind::listing, name, Code::not_traded, "listing");
}

Result<Player> Economy::player(std::string_view name) const {
  return intern_name<Player>(*core_, Kind::player, name);
}

Result<Player> Economy::player(std::uint64_t id) const {
  return runtime::guarded([&] { return player(std::to_string(id)); });
}

Result<Source> Economy::source(std::string_view name) const {
  return intern_name<Source>(*core_, Kind::source, name);
}

Result<Stat> Economy::stat(std::string_view name) const {
  return intern_name<Stat>(*core_, Kind::stat, name);
}

Result<Mission> Economy::mission(std::string_view name) const {
  return intern_name<Mission>(*core_, Kind::mission, name);
}

Result<Group> Economy::group(std::string_view name) const {
  return intern_name<Group>(*core_, Kind::group, name);
}

Result<std::vector<Item>> Economy::items(std::string_view family) const {
  std::shared_ptr<const model::Config> config;
  Result<std::vector<Item>> all =
      core_->inspect([&](const model::Engine& engine) -> Result<std::vector<Item>> {
        config = engine.config();
        return handles_for<Item>(core_->handles(), engine.items());
      });
  if (!all || family.empty()) return all;
  std::size_t kept = 0;
  for (std::size_t index = 0; index < all->size(); ++index) {
    if (config->items[index].family == family) (*all)[kept++] = (*all)[index];
  }
  if (kept == 0) return model::refusal(Code::bad_argument, "there is no family \"", family, '"');
  all->resize(kept);
  return all;
}

Result<std::vector<Market>> Economy::markets() const {
  return core_->inspect([&](const model::Engine& engine) -> Result<std::vector<Market>> {
    return handles_for<Market>(core_->handles(), engine.markets());
  });
}

Result<std::vector<Vendor>> Economy::vendors() const {
  return core_->inspect([&](const model::Engine& engine) -> Result<std::vector<Vendor>> {
    return handles_for<Vendor>(core_->handles(), engine.vendors());
  });
}

Result<std::string> Economy::name(Vendor vendor) const {
  return name_behind(*core_, Kind::vendor, vendor, "vendor");
}

Result<std::string> Economy::name(Listing listing) const {
  return name_behind(*core_, Kind::listing, listing, "listing");
}

Result<std::string> Economy::name(Item item) const { return name_behind(*core_, Kind::item, item, "item"); }

Result<std::string> Economy::name(Market market) const {
  return name_behind(*core_, Kind::market, market, "market");
}

}  // namespace ducat
