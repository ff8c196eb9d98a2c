// Walks a line member by member, with one vector comparison to cross a name or a value. A log's
// lines have few layouts, so the processor predicts most of the branches that choose between types.
#include "scanner.hpp"

#include <array>
#include <bit>

#include "block.hpp"

namespace {

// `at` is in a string. Returns the place after its closing quote.
inline const char* skip_string(const char* at) {
    while (*(at = find_any<'"', '\\'>(at)) == '\\') {
        at += 2;
    }
    return at + 1;
}

// `at` is inside an object or array with this opening bracket. Returns the place after its end.
// Brackets of the other kind are balanced within it, and so do not matter.
const char* skip_nested(const char* at, char opening) {
    std::size_t depth = 1;
    for (std::uint64_t in_string = 0;;) {
        const Block block(at);
        // A block ends at its first backslash.
        const std::uint64_t slashes = block.equal('\\');
        const std::uint64_t plain = (slashes - 1) & ~slashes;
        in_string = prefix_xor(block.equal('"') & plain) ^ -(in_string >> 63);
        const std::uint64_t openings = block.equal(opening) & plain & ~in_string;
        const std::uint64_t closings = block.equal(opening + 2) & plain & ~in_string;
        const std::size_t closed = std::popcount(closings);
        for (std::uint64_t rest = closed >= depth ? closings : 0; rest != 0; rest &= rest - 1) {
            const std::uint64_t so_far = rest ^ (rest - 1);
            if (depth + std::popcount(openings & so_far) ==
                std::size_t(std::popcount(closings & so_far))) {
                return at + std::countr_zero(rest) + 1;
            }
        }
        depth += std::popcount(openings) - closed;
        if (slashes == 0) {
            at += 64;
        } else {
            at += std::countr_zero(slashes) + 2;
        }
    }
}

inline const char* skip_value(const char* at) {
    if (*at == '"') {
        return skip_string(at + 1);
    }
    if ((*at | 0x20) == '{') {
        return skip_nested(at + 1, *at);
    }
    return find_any<',', '}'>(at);
}

// Returns the place after the value, or its start if it is an object.
inline const char* read_value(const char* at, Field& field) {
    if (*at != '"') {
        read_integer(at, field.value);
        return *at == '{' ? at : skip_value(at);
    }
    const char* const end = find_any<'"', '\\'>(at + 1);
    field.value = {Value::string, 0, {at + 1, end}};
    if (*end == '"') [[likely]] {
        return end + 1;
    }
    field.value.text = decode_rest(end, field.decoded.assign(field.value.text));
    return skip_string(end);
}

class LineScanner {
public:
    explicit LineScanner(Tally& tally) : tally_(tally), fields_(tally.fields.all.data()) {
        for (std::size_t index = 1; index < tally.fields.all.size(); ++index) {
            const std::string& name = fields_[index].name;
            wanted_ |= 1U << index;
            by_first_[static_cast<unsigned char>(name[0])] |= 1U << index;
            by_length_[name.size() - 1] |= 1U << index;
        }
    }

    // `at` is just inside the line's opening brace. Returns a place that is not past its '\n'.
    const char* scan(const char* at) {
        std::uint32_t found = 0;
        std::size_t object = 0;
        for (;;) {
            at = skip_spaces(at);
            if (*at == ',') {
                at = skip_spaces(at + 1);
            }
            if (*at != '"') {
                if (object == 0) {
                    break;
                }
                object = fields_[object].parent;
                ++at;
                continue;
            }
            const char* const name = at + 1;
            at = find_any<'"'>(name);
            const std::size_t index = match(name, at - name, object);
            at = skip_spaces(skip_spaces(at + 1) + 1);
            if (index == 0) {
                at = skip_value(at);
                continue;
            }
            Field& field = fields_[index];
            at = read_value(at, field);
            if (!meets_its_conditions(field)) {
                return at;
            }
            if ((found |= 1U << index) == wanted_) {
                break;
            }
            if (*at == '{') {
                object = index;
                ++at;
            }
        }
        tally_.count_line(found);
        return at;
    }

private:
    // The child of `object` that has this name, or zero.
    std::size_t match(const char* name, std::size_t length, std::size_t object) const {
        std::uint32_t candidates = fields_[object].children &
                                   by_first_[static_cast<unsigned char>(*name)] &
                                   by_length_[std::min<std::size_t>(length, 33)];
        for (; candidates != 0; candidates &= candidates - 1) {
            const std::size_t index = std::countr_zero(candidates);
            if (Block(name).common_start(Block(fields_[index].padded_name.data())) >= length) {
                return index;
            }
        }
        return 0;
    }

    Tally& tally_;
    Field* fields_;
    std::uint32_t wanted_ = 0;
    std::array<std::uint32_t, 256> by_first_{};
    std::array<std::uint32_t, 34> by_length_{};
};

}  // namespace

void scan_lines(std::string_view lines, Tally& tally) {
    LineScanner scanner(tally);
    const char* const end = lines.data() + lines.size();
    for (const char* at = lines.data(); at != end; ++at) {
        at = skip_spaces(at);
        if (*at == '{') {
            ++tally.lines;
            at = find_newline(scanner.scan(at + 1));
        }
    }
}
