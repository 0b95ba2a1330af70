// Prints the digest of the state that a database reopens to.
#include <iostream>

#include "store/reader.hpp"
#include "system/console.hpp"

int main(int count, char** words) try {
  ducat::store::Reader reader =
      ducat::store::Reader::open(ducat::system::start_command(count, words).at(0)).value();
  std::cout << reader.engine().value().digest() << '\n';
  return 0;
} catch (const std::exception& failure) {
  std::cerr << "state_digest: " << failure.what() << '\n';
  return 1;
}
