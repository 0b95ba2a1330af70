// play DATABASE < SCRIPT: prints the answers of the library that it is linked with.
#include <iostream>

#include "script.hpp"

int main(int count, char** arguments) {
  if (count != 2) return 2;
  try {
    for (const std::string& line : ducat::test::play_script(std::cin, "", arguments[1]))
      std::cout << line << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
