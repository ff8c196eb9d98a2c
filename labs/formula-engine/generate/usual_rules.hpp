// The rules of the timed workloads: what an operations team would write about its hosts.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "perflab/extras/draws.hpp"

class UsualRules {
public:
    UsualRules(perflab::Random& random, std::size_t hosts) : random_(random) {
        constexpr std::array roles{"web", "api", "db", "cache", "queue"};
        constexpr std::array metrics{"cpu.busy_percent",       "memory.used_percent",
                                     "disk.queue_length",      "http.requests_per_second",
                                     "http.errors_per_second", "http.latency_ms",
                                     "network.sent_mbit",      "load"};
        for (std::size_t host = 0; host < hosts; ++host) {
            const std::string prefix =
                perflab::pick(random, roles) + std::to_string(host + 1) + ".";
            for (const char* metric : metrics) {
                series_.push_back(prefix + metric);
            }
        }
    }

    const std::vector<std::string>& series() const { return series_; }

    std::string write(std::size_t count, unsigned records_in_ten) {
        std::string text =
            "# Units and limits\n"
            "record units.kib = 1024\n"
            "record units.seconds_per_hour = 60 * 60\n"
            "record limits.error_budget = 1 - 99.9 / 100\n"
            "record limits.warning_percent = 100 * 3 / 4\n\n";
        for (std::size_t rule = 0; rule < count; ++rule) {
            const std::string number = std::to_string(rule);
            if (rule % 10 < records_in_ten) {
                text += "record derived.level_" + number + " = ";
                expand(perflab::pick(random_, levels), text);
                records_.push_back("derived.level_" + number);
            } else {
                text += "alert Check" + number + " = ";
                expand(perflab::pick(random_, conditions), text);
                if (random_.one_in(2)) {
                    text += random_.one_in(2) ? " and " : " or ";
                    expand(perflab::pick(random_, conditions), text);
                }
                text += random_.one_in(4) ? "" : " for " + std::to_string(random_.between(2, 15));
            }
            text += '\n';
        }
        return text;
    }

private:
    // A, B and C stand for series, K for a lag, P for a percentage and W for a weight.
    static constexpr auto levels = std::to_array<std::string_view>({
        "(A + B + C) / 3",
        "(A + A[1] + A[2] + A[3] + A[4]) * (1 / 5)",
        "100 * A / max(A + B, 1)",
        "clamp(W * A + (1 - W) * B[K], 0, 100)",
        "if(A > P, A, min(B, C))",
        "sqrt((A * A + B * B) / 2)",
        "max(max(A, B), C) - abs(A - A[K]) * W",
        "floor(A * units.kib / 1000 + 0.5)",
    });
    static constexpr auto conditions = std::to_array<std::string_view>({
        "A > P",
        "A > limits.warning_percent and B > P - 30",
        "abs(A - A[K]) > 25 + 10 * W",
        "A / max(B, 1) > 2000 * limits.error_budget",
        "A + (A - A[K]) * units.seconds_per_hour / (60 * 30) >= 100",
        "(A + A[1] + A[2]) / 3 > P",
        "not (A < P and B < P)",
        "min(A, min(B, C)) < 100 - P - 5",
        "if(A > 50, B, C) * (1 + W / 10) > P",
        "clamp((A - B) / (W * 100), -1, 1) == 1",
    });

    void expand(std::string_view pattern, std::string& text) {
        std::array<const std::string*, 3> names{};
        for (const std::string*& name : names) {
            const auto& pool = records_.empty() || !random_.one_in(3) ? series_ : records_;
            name = &pool[random_.below(pool.size())];
        }
        for (const char c : pattern) {
            if (c >= 'A' && c <= 'C') {
                text += *names[c - 'A'];
            } else if (c == 'K' || c == 'P') {
                text += std::to_string(c == 'K' ? random_.between(1, 30) : random_.between(62, 85));
            } else if (c == 'W') {
                text += "0." + std::to_string(random_.between(25, 95));
            } else {
                text += c;
            }
        }
    }

    perflab::Random& random_;
    std::vector<std::string> series_;
    std::vector<std::string> records_;
};
