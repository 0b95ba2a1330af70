// What the demo prints.
#pragma once

#include <string>

#include "shop.hpp"

namespace demo {

void print_heading();
/// On some days, the prices at its end and, on days when much has happened, why one of them is what it is.
void print_day(const Shop& shop, int day);
void print_commands(const std::string& command, const std::string& database);

}  // namespace demo
