// A program that was compiled against 0.1.0 has shorter structs, and its own data right behind them.
#include <algorithm>
#include <array>
#include <cstring>

#include "c_api/shop.hpp"

using ducat::test::CShop;

namespace {

/// An array of structs that have `words` fields of 8 bytes, counted in that release's header.
template <class Struct, size_t words, size_t count = 1>
class Short {
 public:
  explicit Short(const std::array<Struct, count>& values = {}) {
    bytes_.fill(filler);
    for (size_t at = 0; at < count; ++at) {
      Struct value = values[at];
      value.size = size;
      std::memcpy(&bytes_[at * size], &value, size);
    }
  }
  Short(const Short&) = delete;
  Short& operator=(const Short&) = delete;
  ~Short() {
    CHECK(std::all_of(bytes_.begin() + count * size, bytes_.end(), [](char byte) { return byte == filler; }));
  }

  Struct* get() { return reinterpret_cast<Struct*>(bytes_.data()); }
  Struct operator[](size_t at) const {
    Struct value{};
    std::memcpy(&value, &bytes_[at * size], size);
    return value;
  }

 private:
  static constexpr size_t size = 8 * words;
  static constexpr char filler = 0x55;
  alignas(Struct) std::array<char, (count + 1) * sizeof(Struct)> bytes_{};
};

}  // namespace

TEST_CASE("the first release's structs still work, and nothing past them is touched") {
  Short<ducat_options, 15> options({ducat::test::c_options()});
  const CShop shop(*options.get());
  const ducat_item sword = shop.item("sword");

  Short<ducat_terms, 8> terms;
  CHECK_OK(ducat_default_terms(terms.get(), terms[0].size));
  Short<ducat_line, 5, 2> cart({ducat_line{.item = shop.potion, .quantity = 2}, ducat_line{}});
  CHECK_OK(ducat_make_line(reinterpret_cast<ducat_line*>(&cart.get()->listing), cart[0].size, sword, 1));
  Short<ducat_receipt, 4> receipt;
  CHECK_OK(ducat_buy_cart(shop.economy, shop.alice, cart.get(), 2, terms.get(), receipt.get()));
  CHECK(receipt[0].total == 100 + 101 + 1000);

  Short<ducat_offer_line, 6, 2> lines(
      {ducat_offer_line{.item = shop.potion}, ducat_offer_line{.item = sword}});
  ducat_offer offer{};
  CHECK_OK(ducat_make_offer(shop.economy, DUCAT_BUY, shop.alice, lines.get(), 2, terms.get(), &offer));
  CHECK(lines[1].price == 1000);

  Short<ducat_explanation, 17> explanation;
  CHECK_OK(ducat_explain(shop.economy, DUCAT_BUY, shop.alice, sword, nullptr, explanation.get()));
  CHECK(explanation[0].total == 1000);
  Short<ducat_status, 14> status;
  CHECK_OK(ducat_get_status(shop.economy, status.get()));
  CHECK(status[0].last_event >= receipt[0].event);
}
