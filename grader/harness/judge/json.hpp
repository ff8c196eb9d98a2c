// Just enough JSON output for the judge's replies.
#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace perflab {

class Json {
public:
    Json() : text_("null") {}
    Json(bool value) : text_(value ? "true" : "false") {}
    template <class Number>
        requires std::integral<Number> || std::floating_point<Number>
    Json(Number value) : text_(std::to_string(value)) {}
    // Each byte becomes one code point, because a worker's output need not be UTF-8.
    Json(std::string_view bytes);
    Json(const std::string& bytes) : Json(std::string_view(bytes)) {}
    Json(const char* bytes) : Json(std::string_view(bytes)) {}
    template <class Item>
    Json(const std::vector<Item>& items) : text_("[") {
        for (const Item& item : items) {
            append(Json(item).text_);
        }
        text_ += ']';
    }

    static Json object(std::initializer_list<std::pair<const char*, Json>> fields);

    const std::string& text() const { return text_; }

private:
    void append(const std::string& member);

    std::string text_;
};

}  // namespace perflab
