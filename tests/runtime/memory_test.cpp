#include <cstdlib>
#include <new>

#include "runtime/game.hpp"

namespace {

thread_local std::size_t allocations = 0;
thread_local bool out_of_memory = false;

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return out_of_memory ? nullptr : std::malloc(size);
}
void* operator new(std::size_t size) {
  if (void* const memory = operator new(size, std::nothrow)) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace ducat::test {
namespace {

TEST_CASE("quotes and shop lists allocate nothing, even when refused or first on a thread") {
  Game game(shop_file(R"([rules]
own = { type = "ladder", items = ["sword"], curve = "linear" }
rich = { type = "player", stat = "gold", add = 1 }
)"));
  REQUIRE(game->buy(game.ann, game.sword));
  on_threads(1, [&](int) {
    std::array list{ItemPrices{game.potion}, ItemPrices{game.sword}};
    const std::size_t before = allocations;
    const std::array codes{game->quote(Side::buy, game.ann, game.potion).code(),
                           game->quote(Side::buy, game.ann, game.sword, 50).code(),
                           game->prices(game.ann, list.data(), list.size(), Terms{}.with_modifier(2)).code(),
                           game->quote(Side::buy, game.ann, game.pelt).code(),
                           game->quote(Side::buy, game.ann, game.potion, 500, Terms{}.as_flat()).code(),
                           game->quote(Side::buy, game.ann, Item{}).code()};
    CHECK(allocations == before);
    CHECK(codes ==
          std::array{Code::ok, Code::ok, Code::ok, Code::not_traded, Code::too_many, Code::bad_handle});
    CHECK((game->items() && allocations > before));
  });
}

TEST_CASE("running out of memory is a refusal, and the economy goes on") {
  Game game;
  const std::vector<Line> cart{{game.potion}};
  const std::vector<Item> items{game.potion};
  Options options = game.options;
  out_of_memory = true;
  const std::array codes{game->buy(game.ann, cart).code(),
                         game->prices({}, items).code(),
                         game->offer(Side::buy, game.ann, items).code(),
                         game->explain(Side::buy, {}, game.potion).code(),
                         game->metrics().code(),
                         game->apply(game.options.economy_file).code(),
                         Economy::open(std::move(options)).code()};
  out_of_memory = false;
  for (const Code code : codes) CHECK(code == Code::internal);
  CHECK(game->buy(game.ann, cart)->total == 100);
}

}  // namespace
}  // namespace ducat::test
