// Reads a query from text, for the grader, the tests and the command-line program. For example:
//
//   where http.status >= 500 and message contains "timed out" by service measure ms rank sum top 5
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "task.hpp"

// Words are separated by spaces. In a quoted string, a backslash makes the next character plain.
class QueryReader {
public:
    explicit QueryReader(const std::string& text) : words_(text) {}

    Query read() {
        Query query;
        advance();
        for (const char* joint = "where"; accept(joint); joint = "and") {
            query.where.push_back(read_condition());
        }
        for (const char* joint = "by"; accept(joint); joint = "and") {
            query.group_by.push_back(read_path());
        }
        if (accept("measure")) {
            query.measure = read_path();
        }
        if (accept("rank")) {
            query.rank_by =
                Ranking(read_choice(std::array{"count", "sum", "max"}, "count, sum or max"));
        }
        if (accept("top")) {
            query.limit = read_number<std::size_t>();
        }
        require(word_.empty() && !quoted_, "where, by, measure, rank and top, in that order");
        if (query.where.size() > 4 || query.group_by.size() > 2) {
            throw std::invalid_argument(
                "A query has at most 4 conditions, and 2 paths after \"by\".");
        }
        return query;
    }

private:
    void advance() {
        word_.clear();
        quoted_ = (words_ >> std::ws).peek() == '"';
        words_ >> std::quoted(word_);
        require(!quoted_ || !words_.fail(), "a closing quote");
    }

    void require(bool holds, const std::string& wanted) const {
        if (!holds) {
            const std::string found = word_.empty() ? "its end" : '"' + word_ + '"';
            throw std::invalid_argument("The query needs " + wanted + ", and has " + found + ".");
        }
    }

    bool accept(const char* keyword) {
        if (quoted_ || word_ != keyword) {
            return false;
        }
        advance();
        return true;
    }

    template <class Choices>
    int read_choice(const Choices& choices, const char* wanted) {
        const auto found = std::find(choices.begin(), choices.end(), word_);
        require(found != choices.end(), wanted);
        advance();
        return static_cast<int>(found - choices.begin());
    }

    template <class Number>
    Number read_number() {
        Number number = 0;
        const auto [end, error] =
            std::from_chars(word_.data(), word_.data() + word_.size(), number);
        require(error == std::errc() && *end == '\0', "a whole number");
        advance();
        return number;
    }

    Path read_path() {
        const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
        std::istringstream names(word_ + '.');
        Path path;
        for (std::string name; std::getline(names, name, '.'); path.push_back(name)) {
            require(
                !name.empty() && name.size() <= 32 && path.size() < 4 &&
                    std::ranges::all_of(name, in_name),
                "a path such as http.status, of up to 4 names of up to 32 letters, digits or _");
        }
        advance();
        return path;
    }

    Condition read_condition() {
        constexpr std::array comparisons{"=", "!=", "<", "<=", ">", ">=", "contains"};
        Condition condition{
            read_path(),
            Comparison(read_choice(comparisons, "a comparison, with spaces around it")),
            {}};
        if (!quoted_) {
            require(condition.comparison != Comparison::contains, "a string in quotes");
            condition.operand = read_number<std::int64_t>();
            return condition;
        }
        require(
            condition.comparison < Comparison::less || condition.comparison == Comparison::contains,
            "a whole number");
        condition.operand = word_;
        advance();
        return condition;
    }

    std::istringstream words_;
    std::string word_;
    bool quoted_ = false;
};

// Throws std::invalid_argument if the text is not a query.
inline Query read_query(const std::string& text) { return QueryReader(text).read(); }
