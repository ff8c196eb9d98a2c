#include "line_reader.hpp"

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>

bool LineReader::refill() {
    const ssize_t count = read(descriptor_, buffer_.data(), buffer_.size());
    if (count < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot read the log");
    }
    position_ = 0;
    size_ = static_cast<std::size_t>(count);
    return size_ > 0;
}

bool LineReader::read_line(std::string& line) {
    line.clear();
    while (position_ < size_ || refill()) {
        const std::string_view rest(&buffer_[position_], size_ - position_);
        const std::string_view part = rest.substr(0, rest.find('\n'));
        line += part;
        position_ += part.size() + 1;
        if (part.size() < rest.size()) {
            return true;
        }
    }
    return !line.empty();  // the last line need not end with '\n'
}
