#include "perflab/workload.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_files = 1 << 15;
constexpr std::size_t timed_blocks = 256;
constexpr std::uint32_t smallest_timed_block = 512;
constexpr std::uint32_t largest_timed_block = 65'536;

// What a drawn case may cost.
constexpr std::size_t most_quotients = 12'000'000;
constexpr std::size_t most_files = 100'000;
constexpr std::size_t most_blocks = 80'000;

// Of any magnitude, and often at the edge of one.
std::uint32_t awkward_size(perflab::Random& random) {
    constexpr std::array<std::uint32_t, 10> extremes{
        1, 2, 3, 7, 49, 4096, 0x7fff'ffff, 0x8000'0000, 0x8000'0001, 0xffff'ffff};
    if (random.one_in(2)) {
        return random.one_in(2) ? perflab::pick(random, extremes)
                                : perflab::draw_value<std::uint32_t>(random);
    }
    const auto bits = static_cast<std::uint32_t>(random.next());
    return bits >> random.below(32);
}

void draw_files(perflab::Random& random, std::span<std::uint32_t> files,
                std::span<const std::uint32_t> blocks) {
    // A solution may have a fast path for lists that have no large file.
    const std::uint32_t largest = UINT32_MAX >> (random.one_in(4) ? random.between(1, 16) : 0);
    if (blocks.empty() || random.one_in(4)) {
        perflab::fill_values<std::uint32_t>(random, files, 0, largest);
        return;
    }
    for (std::uint32_t& file : files) {
        file = (random.one_in(2) ? awkward_size(random) : random.next()) & largest;
        if (random.one_in(2)) {
            // Whole blocks exactly, or a byte short of them.
            file -= file % perflab::pick(random, blocks);
            file -= file > 0 && random.one_in(2) ? 1 : 0;
        }
    }
}

struct BlockWorkload : perflab::Workload<Buffers> {
    perflab::Plan plan() const override {
        return {.timed_size = timed_files,
                .items = timed_files * timed_blocks,
                .edge_sizes = {63, 64, 65, 2047, 2048, 2049, 4097},
                .largest_size = most_files,
                .size_name = "files"};
    }

    void generate(perflab::Case& test) override {
        perflab::Random& random = test.random;
        // One case exceeds the timed one in both lists, whatever it costs.
        const std::size_t least = test.size == most_files ? timed_blocks + 3 : 0;
        const std::size_t most = std::min(most_quotients / (test.size + 1), most_blocks);
        const std::size_t count =
            test.timed ? timed_blocks : test.dimension("block sizes", least, most);
        const std::span<std::uint32_t> blocks = given.block_sizes.resize(count);
        const std::span<std::uint32_t> files = given.file_sizes.resize(test.size);
        given.totals.resize(count);
        // A solution may have a fast path for block sizes like the timed ones.
        const bool usual = test.timed || random.one_in(4);
        for (std::uint32_t& block : blocks) {
            block = usual ? random.between(smallest_timed_block, largest_timed_block)
                          : std::max(awkward_size(random), 1U);
        }
        if (test.timed) {
            perflab::fill_bits(random, files);
        } else {
            draw_files(random, files, blocks);
        }
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        return &input == &given.block_sizes ? std::optional(index) : std::nullopt;
    }

    void check() const override {
        std::vector<std::uint64_t> expected(given.block_sizes.size());
        for (const std::uint32_t file : given.file_sizes) {
            for (std::size_t k = 0; k < expected.size(); ++k) {
                expected[k] += file / given.block_sizes[k];
            }
        }
        perflab::expect_equal(answer.totals, expected);
    }
};

}  // namespace

PERFLAB_WORKLOAD(BlockWorkload)
