// The rules of the untimed checks: anything that the grammar allows, and near misses of it.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "../task.hpp"
#include "perflab/extras/draws.hpp"

class OddRules {
public:
    OddRules(perflab::Random& random, std::size_t series, std::size_t length)
        : random_(random), length_(length) {
        while (names_.size() < series) {
            names_.push_back(new_name());
        }
    }

    // Call this before write(), which adds the records' names.
    const std::vector<std::string>& series() const { return names_; }

    std::string write(std::size_t lines) {
        std::string text;
        for (std::size_t line = 0; line < lines; ++line) {
            tokens_.clear();
            if (!random_.one_in(24)) {
                rule(lines > 5000 ? 0 : random_.below(4));
            }
            if (random_.one_in(lines > 5000 ? 100 : 4)) {
                damage();
            }
            // The longest series get an alert that holds throughout.
            text += (length_ > 100'000 && line == 0 ? "alert always = 1 > 0" : joined()) + '\n';
        }
        return text;
    }

private:
    template <class... Choices>
    const char* one_of(Choices... choices) {
        return perflab::pick(random_, std::array<const char*, sizeof...(choices)>{choices...});
    }

    // The first are close to a keyword or a function. Later ones differ in one place only.
    std::string new_name() {
        constexpr std::array first{"x",   "min", "android", "record", "nota", "_",
                                   "or.", "fo",  "If",      "alert",  "X",    "Zz9"};
        const std::size_t number = names_made_++;
        if (number < first.size()) {
            return first[number];
        }
        if (random_.one_in(8)) {
            // These are hard on a table that looks at only part of a name, or not at its length.
            const std::string padding(random_.between(20, 40), 'a');
            return random_.one_in(2) || number > 60
                       ? padding + std::to_string(number) + ".a_common_end"
                       : std::string(number - 8, 'a');
        }
        const std::string start = one_of("b", "Az_", "z.", "cluster.node");
        return start + std::to_string(number) +
               one_of("", "", ".cpu", ".a_rather_long_name_for_a_metric");
    }

    const std::string& old_name() {
        const std::size_t recent =
            random_.one_in(2) ? names_.size() : std::min<std::size_t>(names_.size(), 4);
        return names_[names_.size() - 1 - random_.below(recent)];
    }

    void add(std::initializer_list<std::string> tokens) { tokens_.insert(tokens_.end(), tokens); }

    void rule(unsigned depth) {
        if (random_.one_in(2)) {
            const std::string name = random_.one_in(16) ? old_name() : new_name();
            add({"record", name, "="});
            random_.one_in(40) ? long_formula() : number(depth);
            names_.push_back(name);
            return;
        }
        // These characters are next to the letters and digits in ASCII.
        const char* const neighbour =
            random_.one_in(20) ? one_of("/", ":", "@", "[", "`", "{") : "";
        add({"alert", old_name() + neighbour, "="});
        condition(depth);
        if (random_.one_in(2)) {
            add({"for", count()});
        }
    }

    std::string count() {
        if (random_.one_in(12)) {
            return one_of("0", "1.0", "007", "65536", "100000", "100001", "4294967297");
        }
        return std::to_string(random_.one_in(2) ? random_.between(1, 4)
                                                : perflab::draw_length(random_, 1, length_ + 1));
    }

    std::string literal() {
        if (!random_.one_in(3)) {
            return one_of("0", "1", "2", "3", "0.5", "0.1", "09.90");
        }
        std::string digits(random_.between(2, max_digits + 1), '0');
        for (char& digit : digits) {
            digit = static_cast<char>('0' + random_.below(10));
        }
        return random_.one_in(3) ? digits
                                 : digits.insert(random_.between(1, digits.size() - 1), ".");
    }

    // Nested as deeply as a line allows, or with as many steps.
    void long_formula() {
        const std::size_t parts = random_.between(100, 320);
        const bool nested = random_.one_in(2);
        for (std::size_t part = 0; part < parts; ++part) {
            nested ? add({"-", "("}) : add({"x", one_of("+", "-")});
        }
        add({"x"});
        tokens_.insert(tokens_.end(), nested ? parts : 0, ")");
    }

    void call(const char* function, unsigned arguments, unsigned depth) {
        add({function, "("});
        for (unsigned argument = 0; argument < arguments; ++argument) {
            argument == 0 && function == std::string("if") ? condition(depth) : number(depth);
            add({argument + 1 < arguments ? "," : ")"});
        }
    }

    void number(unsigned depth) {
        const unsigned choice = depth == 0 ? random_.below(4) : 4 + random_.below(10);
        if (random_.one_in(150)) {
            add({"("});
            condition(0);
            add({")"});
        } else if (random_.one_in(60)) {
            // Only a division shows which of two zeros was chosen.
            add({"1", "/", one_of("min", "max"), "(", one_of("0", "-0"), ",", one_of("0", "-0"),
                 ")"});
        } else if (choice == 0) {
            add({literal()});
        } else if (choice == 1) {
            add({old_name(), "[", count(), "]"});
        } else if (choice < 4) {
            add({old_name()});
        } else if (choice == 4) {
            add({"-"});
            number(depth - 1);
        } else if (choice == 5) {
            add({"("});
            number(depth);
            add({")"});
        } else if (choice == 6) {
            call(random_.one_in(12) ? one_of("log", "Abs", "x") : one_of("abs", "sqrt", "floor"), 1,
                 depth - 1);
        } else if (choice == 7) {
            call(one_of("min", "max"), 2, depth - 1);
        } else if (choice == 8) {
            call(one_of("clamp", "if"), 3, depth - 1);
        } else {
            number(depth - 1);
            add({one_of("+", "-", "*", "/")});
            number(depth - 1);
        }
    }

    void condition(unsigned depth) {
        const unsigned choice = depth == 0 ? 0 : random_.below(6);
        if (random_.one_in(60)) {
            number(0);
        } else if (choice < 2) {
            number(depth - (depth > 0));
            add({one_of("<", "<=", ">", ">=", "==", "!=")});
            number(depth / 2);
        } else if (choice == 2) {
            add({"not"});
            condition(depth - 1);
        } else if (choice == 3) {
            add({"("});
            condition(depth);
            add({")"});
        } else {
            condition(depth - 1);
            add({one_of("and", "or")});
            condition(depth - 1);
        }
    }

    // Drops, adds or replaces one token. The result may still be a valid rule.
    void damage() {
        const auto place = tokens_.begin() + random_.below(tokens_.size() + 1);
        const std::string stray =
            one_of("(", ")", "[", "]", ",", "=", "!", "<", "-", "*", "not", "and", "for", "for 2",
                   "< 1", "1.", ".5", "1e3", "log", "@", "{", ":", "`", "\xc3\xa9", "\v", "#");
        const unsigned how = place == tokens_.end() ? 0 : random_.below(3);
        if (how == 0) {
            tokens_.insert(place, stray);
        } else if (how == 1) {
            tokens_.erase(place);
        } else {
            *place = stray;
        }
    }

    std::string joined() {
        const auto is_word = [](char c) {
            return c >= '0' && (c <= '9' || c >= 'A') && c != '[' && c != ']';
        };
        const bool tight = tokens_.size() > 100 || random_.one_in(3);
        std::string line;
        for (const std::string& token : tokens_) {
            const bool needed =
                !line.empty() && (is_word(line.back()) || line.back() == '.') && is_word(token[0]);
            line += needed || !tight ? one_of(" ", " ", " ", "\t", "  ") : "";
            line += token;
        }
        line += one_of("", "", "", "\r", " # for 2", "#=");
        if (random_.one_in(40)) {
            line.resize(std::max(line.size(), max_line_length + random_.below(2)), ' ');
        }
        if (length_ < 4 && random_.one_in(600)) {
            line.resize(65'536 + line.size(), ' ');
        }
        return line;
    }

    perflab::Random& random_;
    std::size_t length_;
    std::size_t names_made_ = 0;
    std::vector<std::string> names_;
    std::vector<std::string> tokens_;
};
