#pragma once

#include <string>

#include "scanner.hpp"
#include "task.hpp"

std::string write_table(const Tally& tally, const Query& query);
