// The logs and queries of the untimed checks: all that JSON allows, and names and strings that are
// easy to mistake for the ones that a query wants.
#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <iomanip>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../task.hpp"
#include "perflab/extras/draws.hpp"

class OddLog {
public:
    // Up to `longest` bytes of some lines are in one string.
    OddLog(perflab::Random& random, std::size_t lines, std::size_t longest)
        : random_(random), lines_(lines), longest_(longest), spaced_(random.one_in(2)) {
        constexpr std::array names{"a",
                                   "ab",
                                   "b",
                                   "id",
                                   "A",
                                   "_0",
                                   "status",
                                   "statue",
                                   "a_name_of_exactly_thirty_two_chr",
                                   "a_name_of_exactly_thirty_two_chs"};
        while (names_.size() < 4) {
            const std::string name = perflab::pick(random, names);
            if (std::ranges::count(names_, name) == 0) {
                names_.push_back(name);
            }
        }
        for (std::uint32_t left = random.between(1, 6); left > 0; --left) {
            texts_.push_back(
                new_text(perflab::draw_length(random, 0, 8) * (random.one_in(8) ? 12 : 1)));
            integers_.push_back(random.one_in(2)
                                    ? std::int64_t{random.below(7)} - 3
                                    : perflab::draw_value<std::int64_t>(random, -largest, largest));
        }
    }

    // Call this first. The lines then tend to have the paths that it names.
    std::string query() {
        std::ostringstream text;
        const bool deep = random_.one_in(12);
        const std::uint32_t conditions = is_huge() ? 0
                                         : deep    ? 4
                                         : random_.one_in(3)
                                             ? 0
                                             : random_.between(1, random_.between(1, 4));
        for (std::uint32_t count = 0; count < conditions; ++count) {
            text << (count == 0 ? "where " : "and ");
            if (random_.one_in(2)) {
                text << new_path(Leaf::integer, deep) << ' '
                     << (deep ? "!=" : one_of("=", "!=", "<", "<=", ">", ">="));
                text << ' ' << perflab::pick(random_, integers_) << ' ';
                continue;
            }
            Text operand = perflab::pick(random_, texts_);
            const std::string comparison = deep ? "!=" : one_of("=", "!=", "contains");
            if (comparison == "contains") {
                operand = operand.substr(random_.below(operand.size() + 1));
                operand.resize(random_.below(operand.size() + 1));
            }
            text << new_path(Leaf::text, deep) << ' ' << comparison << ' '
                 << std::quoted(utf8(operand)) << ' ';
        }
        for (std::uint32_t count = 0, keys = deep || is_huge() ? 2 : random_.below(3); count < keys;
             ++count) {
            text << (count == 0 ? "by " : "and ") << new_path(Leaf::label, deep) << ' ';
        }
        if (!random_.one_in(5)) {
            text << "measure " << new_path(Leaf::integer, deep) << ' ';
        }
        text << "rank " << one_of("count", "sum", "max") << " top "
             << one_of("0", "1", "3", "10", "1000", "65536", "4294967296");
        return text.str();
    }

    void write(std::string& log) {
        const std::size_t long_line = random_.below(lines_ + 1);
        const char* const ending = one_of("\n", "\n", "\r\n");
        const bool aligned = random_.one_in(3);
        for (std::size_t line = 0; line < lines_; ++line) {
            space(log);
            if (!random_.one_in(16)) {
                filler_ = line >= long_line && line < long_line + 2 ? longest_ : 0;
                object(log, {}, 1);
                space(log);
            }
            // Some lines end just where a reader's block is likely to.
            const std::size_t to_boundary = 4096 - log.size() % 4096;
            log.append(aligned && to_boundary < 400 ? to_boundary - random_.below(2) : 0, ' ');
            log += line + 1 < lines_ || random_.one_in(2) ? ending : "";
        }
    }

private:
    using Text = std::u32string;
    enum class Leaf { integer, text, label };
    static constexpr std::int64_t largest = 999'999'999'999'999'999;

    bool is_huge() const { return lines_ > 20'000; }

    template <class... Choices>
    const char* one_of(Choices... choices) {
        return perflab::pick(random_, std::array<const char*, sizeof...(choices)>{choices...});
    }

    std::string new_path(Leaf leaf, bool deep) {
        Path path(deep ? 4 : is_huge() || random_.one_in(2) ? 1 : random_.between(1, 3));
        std::string text;
        for (std::string& name : path) {
            name = is_huge() ? names_[wanted_.size()] : perflab::pick(random_, names_);
            text += '.' + name;
        }
        wanted_.emplace_back(path, leaf);
        return text.substr(1);
    }

    Text new_text(std::size_t length) {
        using namespace std::string_view_literals;
        constexpr auto characters =
            U"aab\"\"\\\\{}[]:, /un\n\t\b\f\r\x00\x1f\x7f\x80\u00e9\u07ff\u0800\u20ac\ud7ff\ue000\uffff\U00010000\U0001f600\U0010ffff"sv;
        Text text;
        const bool plain = random_.one_in(3);
        while (text.size() < length) {
            text += plain ? U'a' + random_.below(2) : perflab::pick(random_, characters);
        }
        return text;
    }

    static std::string utf8(const Text& text) {
        std::string bytes;
        for (const char32_t c : text) {
            int rest = c < 0x80 ? 0 : c < 0x800 ? 1 : c < 0x10000 ? 2 : 3;
            bytes += static_cast<char>(rest == 0 ? c : 0xff80 >> rest | c >> 6 * rest);
            for (; rest > 0; --rest) {
                bytes += static_cast<char>(0x80 | (c >> (6 * rest - 6) & 0x3f));
            }
        }
        return bytes;
    }

    void space(std::string& log) {
        log += spaced_ && random_.one_in(3) ? one_of(" ", " ", "\t", "\r", "  \t ") : "";
    }

    void unit(std::string& log, unsigned value) {
        std::array<char, 12> escape{};
        std::snprintf(escape.data(), escape.size(), random_.one_in(2) ? "\\u%04x" : "\\u%04X",
                      value);
        log += escape.data();
    }

    // The same text is spelt in many ways.
    void string(std::string& log, const Text& text) {
        constexpr std::u32string_view short_forms = U"\"\\/\b\f\n\r\t";
        const bool eager = random_.one_in(4);
        log += '"';
        for (const char32_t c : text) {
            const std::size_t form = short_forms.find(c);
            if (c >= ' ' && c != '"' && c != '\\' && !(eager && random_.one_in(2))) {
                log += utf8({c});
            } else if (form != short_forms.npos && !random_.one_in(6)) {
                log += {'\\', "\"\\/bfnrt"[form]};
            } else if (c < 0x10000) {
                unit(log, c);
            } else {
                unit(log, 0xd800 + ((c - 0x10000) >> 10));
                unit(log, 0xdc00 + (c & 0x3ff));
            }
        }
        log += '"';
    }

    void leaf(std::string& log, Leaf kind) {
        if (kind == Leaf::label && (is_huge() || random_.one_in(8))) {
            const std::string number = std::to_string(random_.below(is_huge() ? 700 : lines_ + 1));
            log += random_.one_in(2) ? number : '"' + number + '"';
        } else if (kind == Leaf::text || (kind == Leaf::label && random_.one_in(2))) {
            string(log, perflab::pick(random_, texts_));
        } else {
            const std::int64_t nudge =
                kind == Leaf::integer ? std::int64_t{random_.below(3)} - 1 : 0;
            log += std::to_string(
                std::clamp(perflab::pick(random_, integers_) + nudge, -largest, largest));
        }
    }

    void any_value(std::string& log, std::size_t depth) {
        const std::uint32_t choice = random_.below(depth < 4 ? 9 : 6);
        if (choice < 2) {
            leaf(log, Leaf::label);
        } else if (choice == 2) {
            log += one_of("true", "false", "null", "-0", "1.0", "-2.5", "1e2", "1E+2", "0e0",
                          "1000000000000000000", "-1000000000000000000", "18446744073709551617",
                          "999999999999999999");
        } else if (choice == 3) {
            string(log, new_text(perflab::draw_length(random_, 0, 70)));
        } else if (choice < 6) {
            // A value that reads like a member.
            const std::string& name = perflab::pick(random_, names_);
            log += choice == 4 ? '"' + name + '"' : R"("{\")" + name + R"(\":1,\")" + name + '"';
        } else if (choice == 6) {
            object(log, {"unwanted"}, depth + 1);
        } else if (random_.one_in(16)) {
            for (std::size_t level = depth; level < max_depth; ++level) {
                log += "{\"" + names_[0] + "\":";
            }
            log.append("1").append(max_depth - depth, '}');
        } else {
            log += '[';
            for (std::uint32_t left = random_.below(4); left > 0; --left) {
                space(log);
                any_value(log, depth + 1);
                log += left > 1 ? "," : "";
            }
            log += ']';
        }
    }

    void member(std::string& log, const Path& path, std::size_t depth) {
        std::vector<std::pair<Path, Leaf>*> below;
        for (auto& each : wanted_) {
            if (std::ranges::mismatch(path, each.first).in1 == path.end()) {
                below.push_back(&each);
            }
        }
        if (below.empty() || random_.one_in(is_huge() ? 200 : 12)) {
            any_value(log, depth);
        } else if (const auto* goal = perflab::pick(random_, below); goal->first == path) {
            leaf(log, goal->second);
        } else if (random_.one_in(16)) {
            log += '[';
            object(log, path, depth + 2);
            log += ']';
        } else {
            object(log, path, depth + 1);
        }
    }

    void object(std::string& log, Path path, std::size_t depth) {
        std::vector<std::string> names = names_;
        names.insert(names.end(),
                     {names_[0] + "x", "x" + names_[1], one_of("", "{", "}", "a:b", "\xc3\xa9")});
        std::erase_if(names, [&](const std::string& name) {
            path.push_back(name);
            const bool leads_somewhere = std::ranges::any_of(wanted_, [&](const auto& each) {
                return std::ranges::mismatch(path, each.first).in1 == path.end();
            });
            path.pop_back();
            return leads_somewhere ? random_.one_in(16)
                                   : !random_.one_in(is_huge() ? 100 : 2 + 2 * depth);
        });
        if (filler_ > 0) {
            names.emplace_back("filler");
        }
        const std::size_t filler = std::exchange(filler_, 0);
        perflab::shuffle(random_, names);
        log += '{';
        for (const std::string& name : names) {
            space(log);
            log += '"' + name + '"';
            space(log);
            log += ':';
            space(log);
            path.push_back(name);
            if (name == "filler") {
                log.append("\"").append(filler / 2 * 2, *one_of("x", "\\", "}")).append("\"");
            } else {
                member(log, path, depth);
            }
            path.pop_back();
            space(log);
            log += &name == &names.back() ? "" : ",";
        }
        log += '}';
    }

    perflab::Random& random_;
    std::size_t lines_;
    std::size_t longest_;
    bool spaced_;
    std::size_t filler_ = 0;
    std::vector<std::string> names_;
    std::vector<Text> texts_;
    std::vector<std::int64_t> integers_;
    std::vector<std::pair<Path, Leaf>> wanted_;
};
