// One untimed check with as many names as a query can have, and with names, numbers and labels of
// over 65,535 bytes.
#pragma once

#include <array>
#include <string>

#include "perflab/extras/draws.hpp"

namespace extreme_log {

// The plan lists a shape with this many filler bytes, and no drawn one has as many.
inline constexpr std::size_t filler_bytes = 500'000;

inline const std::string query =
    "where a.x.y.z > 0 and b.x.y.z > 0 and c.x.y.z > 0 and d.x.y.z > 0 "
    "by e.x.y.z and f.x.y.z measure g.x.y.z rank sum top 1000";

inline void write(perflab::Random& random, std::size_t lines, std::string& log) {
    const std::string long_tail(65'536, '1');
    std::array names{'a', 'b', 'c', 'd', 'e', 'f', 'g'};
    for (std::size_t line = 0; line < lines; ++line) {
        perflab::shuffle(random, names);
        log += '{';
        for (const char name : names) {
            std::string value = std::to_string(random.between(1, 9));
            if (line == 1 && name == 'e') {
                value = "\"\\t" + long_tail + '"';
            } else if (line == 2 && name == 'g') {
                value += long_tail;
            }
            log += std::string("\"") + name + (line == 0 && name == 'g' ? long_tail : "") +
                   R"(":{"x":{"y":{"z":)" + value + "}}},";
        }
        log.back() = '}';
        log += '\n';
    }
}

}  // namespace extreme_log
