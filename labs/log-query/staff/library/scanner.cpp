// The parsing done with simdjson's On-Demand API: one reused parser for each thread, over a stream
// of documents, and left as soon as a line is settled. The reading, the two threads and the ranking
// are those of the staff's best.
#include "scanner.hpp"

#include <simdjson.h>

#include <bit>

namespace {

namespace json = simdjson::ondemand;

struct Line {
    std::vector<Field>& fields;
    std::uint32_t found = 0;
    bool failed = false;

    bool is_settled() const { return failed || std::popcount(found) + 1 == std::ssize(fields); }

    void read_object(json::object object, std::size_t parent) {
        for (json::field member : object) {
            for (std::uint32_t rest = fields[parent].children; rest != 0; rest &= rest - 1) {
                const std::size_t index = std::countr_zero(rest);
                const std::string_view name = fields[index].name;
                if (member.key().unsafe_is_equal(name.substr(0, name.size() - 1))) {
                    read_member(member.value(), index);
                    break;
                }
            }
            if (is_settled()) {
                return;
            }
        }
    }

    void read_member(json::value value, std::size_t index) {
        constexpr std::int64_t too_large = 1'000'000'000'000'000'000;
        Field& field = fields[index];
        const json::json_type type = value.type();
        std::int64_t number = 0;
        field.value = {};
        if (type == json::json_type::string) {
            field.value = {Value::string, 0, value.get_string()};
        } else if (type == json::json_type::number && !value.get_int64().get(number) &&
                   -too_large < number && number < too_large) {
            field.value = {Value::integer, number};
        }
        found |= 1U << index;
        failed |= !meets_its_conditions(field);
        if (type == json::json_type::object && field.children != 0) {
            read_object(value.get_object(), index);
        }
    }
};

}  // namespace

void scan_lines(std::string_view lines, Tally& tally) {
    static_assert(padding >= simdjson::SIMDJSON_PADDING);
    thread_local json::parser parser;
#ifdef SIMDJSON_THREADS_ENABLED
    parser.threaded = false;  // both cores are busy already
#endif
    if (lines.find('{') == std::string_view::npos) {
        return;
    }
    const std::size_t batch = std::max<std::size_t>(lines.size() + 64, 1 << 17);
    json::document_stream stream = parser.iterate_many(lines.data(), lines.size(), batch);
    for (auto document : stream) {
        Line line{tally.fields.all};
        line.read_object(document.get_object(), 0);
        ++tally.lines;
        if (!line.failed) {
            tally.count_line(line.found);
        }
    }
}
