// Wrong: it leaves escapes as they are, so two spellings of one string differ.
#include "value.hpp"

std::string_view decode_rest(const char* at, std::string& decoded) {
    for (; *at != '"'; ++at) {
        if (*at == '\\') {
            decoded += *at++;
        }
        decoded += *at;
    }
    const std::size_t size = decoded.size();
    return {decoded.append(64, ' ').data(), size};
}
