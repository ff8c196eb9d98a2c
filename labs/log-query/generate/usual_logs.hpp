// The logs and queries of the timed workloads.
#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "perflab/extras/draws.hpp"

class UsualLog {
public:
    enum class Kind { access, orders, errors };

    UsualLog(perflab::Random& random, Kind kind)
        : random_(random), kind_(kind), id_salt_(random.next()) {}

    // A query's constants, measure and ranking vary. Its cost hardly does.
    std::string query() {
        std::string text;
        if (kind_ == Kind::access) {
            one_of(text, "where http.status >= 400", "where http.status > 399",
                   "where http.status > 304");
            one_of(text, R"( and http.method != "HEAD")", R"( and http.method != "PUT")",
                   R"( and http.path contains "s/")");
            one_of(text, " by service and http.status", " by http.status and service",
                   " by service and http.method");
            one_of(text, " measure ms", " measure http.bytes");
        } else if (kind_ == Kind::orders) {
            text += "by customer.id measure total_cents";
        } else {
            one_of(text, R"(where level != "debug")", R"(where level != "info")");
            one_of(text, R"( and message contains "timed out")", R"( and message contains " ms")");
            one_of(text, " by error.type measure attempt",
                   " by error.type and level measure attempt");
        }
        one_of(text, " rank count top ", " rank sum top ", " rank max top ");
        return text + std::to_string(random_.between(10, 50));
    }

    void write(std::size_t lines, std::string& log) {
        for (std::size_t line = 0; line < lines; ++line) {
            time_ += random_.below(40);
            expand(pattern(), log);
            // The log shipper adds the same members to every line.
            log.pop_back();
            expand(
                R"(,"origin":{"pod":%b,"node":%b,"env":"prod","build":[4,%b,0],"canary":false},"pid":%n,"seq":%n,"v":2})",
                log);
            log += '\n';
        }
    }

private:
    // Two versions of each program write to its log, so the members do not keep one order.
    std::string_view pattern() {
        const bool newer = random_.one_in(4);
        if (kind_ == Kind::access) {
            return newer
                       ? R"({"ts":%t,"service":"%s","trace":"%x%x","http":{"status":%c,"method":"%m","path":"/v2/%w/%n","bytes":%n},"peer":{"ip":"10.%b.%b.%b","port":%n},"ms":%d,"cache":{"status":%b,"hit":false},"zone":"%z"})"
                       : R"({"ts":%t,"host":"node-%b","service":"%s","http":{"method":"%m","path":"/v1/%w/%n?page=%b","status":%c,"bytes":%n},"ms":%d,"peer":{"ip":"10.%b.%b.%b","port":%n},"tls":true,"agent":"%a","tags":["%z","%w"]})";
        }
        if (kind_ == Kind::orders) {
            return newer
                       ? R"({"order":%n%b,"ts":%t,"items":[%I],"total_cents":%n,"customer":{"tier":%b,"id":"%u"},"coupon":null,"tax_rate":0.%b,"ship":{"zone":"%z","days":%b}})"
                       : R"({"ts":%t,"order":%n%b,"customer":{"id":"%u","new":false},"items":[%I],"total_cents":%n,"currency":"EUR","ship":{"zone":"%z","days":%b},"gift":false})";
        }
        if (random_.one_in(3)) {
            return newer
                       ? R"({"ts": %t, "level": "error", "logger": "%s.%w", "error": {"code": %b, "type": "%e", "stack": "%S"}, "message": "%M", "attempt": %b})"
                       : R"({"ts": %t, "level": "warn", "message": "%M", "context": {"job": %n, "args": {"level": %b, "dry_run": false}}, "attempt": %b, "error": {"type": "%e", "frames": [%F]}})";
        }
        return R"({"ts": %t, "level": "%l", "logger": "%s.%w", "thread": %b, "message": "%M", "context": {"job": %n, "zone": "%z", "queue": [%b, %b, %b], "load": 0.%b}, "attempt": 1})";
    }

    template <class... Choices>
    void one_of(std::string& log, Choices... choices) {
        const std::array<std::string_view, sizeof...(choices)> all{choices...};
        expand(all[random_.below(all.size())], log);
    }

    static void number(std::string& log, std::uint64_t value, int base = 10) {
        std::array<char, 20> digits;
        log.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value, base).ptr);
    }

    void repeat(std::string& log, std::string_view pattern, std::string_view between,
                std::uint32_t most) {
        for (std::uint32_t left = random_.between(1, most); left > 0; --left) {
            expand(pattern, log);
            log += left > 1 ? between : "";
        }
    }

    void expand(std::string_view pattern, std::string& log) {
        for (std::size_t at; (at = pattern.find('%')) != pattern.npos;
             pattern.remove_prefix(at + 2)) {
            log.append(pattern.data(), at);
            substitute(pattern[at + 1], log);
        }
        log += pattern;
    }

    void substitute(char code, std::string& log) {
        switch (code) {
            case 't':
                return number(log, time_);
            case 'b':
                return number(log, random_.between(1, 250));
            case 'n':
                return number(log, random_.between(1, 60'000));
            case 'd':
                return number(log, random_.below(4000) >> random_.below(8));
            case 'x':
                return number(log, random_.next() | 1ULL << 63, 16);
            case 'u':  // a few customers order often, and most seldom
                log += "c-";
                return number(
                    log,
                    perflab::Random(id_salt_ + random_.below(random_.between(1, 4000))).next() >>
                        24,
                    16);
            case 'c':
                return random_.one_in(5)
                           ? one_of(log, "400", "401", "404", "404", "429", "500", "503")
                           : one_of(log, "200", "200", "200", "204", "304");
            case 'm':
                return one_of(log, "GET", "GET", "GET", "GET", "POST", "PUT", "HEAD");
            case 's':
                return one_of(log, "auth", "cart", "catalogue", "checkout", "images", "mail",
                              "payments", "reviews", "search", "stock");
            case 'w':
                return one_of(log, "items", "users", "orders", "sessions", "prices", "reports");
            case 'z':
                return one_of(log, "north-1", "north-2", "south-1", "west-3");
            case 'l':
                return one_of(log, "debug", "info", "info");
            case 'a':
                return one_of(log, "shop-app/4.%b (phone; en-GB)",
                              "Mozilla/5.0 (X11; Linux x86_64)", "probe/1.%b");
            case 'e':
                return one_of(log, "IoError", "DeadlineExceeded", "PoolExhausted", "Conflict",
                              "BadGateway");
            case 'I':
                return repeat(log, R"({"id":%n,"qty":%b,"cents":%n})", ",", 5);
            case 'F':
                return repeat(log, R"({"type": "%w", "line": %b})", ", ", 6);
            case 'S':
                return repeat(log, R"(at %s::%w(\"src/%w.cpp\":%b))", R"(\n\t)", 8);
            default:
                return one_of(log, "request to %s timed out after %d ms", "wrote %n %w in %d ms",
                              R"(query {\"%w\": %n} timed out)", "lease on %w/%n renewed",
                              R"(caf\u00e9 %b is closed)", "retrying %s in %d ms");
        }
    }

    perflab::Random& random_;
    Kind kind_;
    std::uint64_t id_salt_;
    std::uint64_t time_ = 1'790'000'000'000;
};
