#include "judge/json.hpp"

namespace perflab {

Json::Json(std::string_view bytes) : text_("\"") {
    constexpr std::string_view digits = "0123456789abcdef";
    for (const char letter : bytes) {
        const auto byte = static_cast<unsigned char>(letter);
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\') {
            text_ += {'\\', 'u', '0', '0', digits[byte / 16], digits[byte % 16]};
        } else {
            text_ += letter;
        }
    }
    text_ += '"';
}

Json Json::object(std::initializer_list<std::pair<const char*, Json>> fields) {
    Json result;
    result.text_ = '{';
    for (const auto& [name, value] : fields) {
        result.append(Json(name).text_ + ':' + value.text_);
    }
    result.text_ += '}';
    return result;
}

void Json::append(const std::string& member) {
    if (text_.size() > 1) {
        text_ += ',';
    }
    text_ += member;
}

}  // namespace perflab
