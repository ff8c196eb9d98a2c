#include "perflab/workload.hpp"

#include <array>
#include <bit>
#include <numeric>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_pixels = 16 * 16;
constexpr std::size_t timed_images = 80;
constexpr int full_depth = 24;
constexpr std::size_t most_pixels = 300'000;

// The long life of this size is an album of tiny images, enough to wrap a 16-bit image number. The
// size keeps it from the sanitizers, under which a table per image would be slow.
constexpr std::size_t album_size = 66'000;
constexpr std::size_t album_calls = 300;
constexpr std::size_t album_pixels = 4;
constexpr int album_depth = 6;

// Four hues, each with a little noise in its red, green and blue.
void paint_thumbnail(perflab::Random& random, std::span<std::uint32_t> pixels) {
    std::array<std::uint32_t, 4> hues{};
    for (std::uint32_t& hue : hues) {
        hue = random.below(249) << 16 | random.below(249) << 8 | random.below(249);
    }
    for (std::uint32_t& pixel : pixels) {
        const std::uint64_t bits = random.next();
        pixel = hues[bits >> 62] + (bits & 0x070707);
    }
}

// Colours from the whole range, with more or less of three favourites.
void paint_noise(perflab::Random& random, std::span<std::uint32_t> pixels, std::uint32_t highest) {
    const std::array<std::uint32_t, 3> favourites{random.between(0, highest), 0, highest};
    const std::size_t rarity = perflab::draw_length(random, 3, pixels.size());
    for (std::uint32_t& pixel : pixels) {
        pixel = random.one_in(rarity) ? perflab::pick(random, favourites) : random.next() & highest;
    }
}

// The album is black but for sixteen colours. Its first four images show them row by row, and four
// later ones column by column, so each is seen twice, about 2^16 images apart.
std::uint32_t album_colour(std::size_t image, std::size_t pixel) {
    constexpr std::size_t comeback = (1 << 16) - 2;
    if (image < album_pixels) {
        return 1 + image * album_pixels + pixel;
    }
    if (image >= comeback && image < comeback + album_pixels) {
        return 1 + pixel * album_pixels + (image - comeback);
    }
    return 0;
}

int choose_depth(perflab::Case& test) {
    if (test.size == album_size && !test.timed) {
        return album_depth;
    }
    // A deep table takes long to set up, so few cases have one.
    if (test.timed || test.size == most_pixels || test.random.one_in(32)) {
        return full_depth;
    }
    const int usual = std::min<int>(std::bit_width(test.size) + 8, 20);
    return static_cast<int>(test.random.between(1, test.random.one_in(16) ? full_depth : usual));
}

class ImageWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_pixels,
                .items = timed_pixels * timed_images,
                .edge_sizes = {1024},
                // Few cases, because a solution may set up 2^24 counters for each.
                .small_sizes = 8,
                .largest_size = most_pixels,
                .drawn_cases = 40,
                .long_lives = {40, album_size},
                .long_calls = album_calls};
    }

    void setup(perflab::Case& test) override { given.depth.assign(choose_depth(test)); }

    void generate(perflab::Case& test) override {
        if (test.timed) {
            make_room(std::vector<std::size_t>(timed_images, test.size));
            for (std::size_t index = 0; index < timed_images; ++index) {
                paint_thumbnail(test.random, image(index));
            }
        } else if (test.size == album_size) {
            continue_album(test.call);
        } else {
            paint_assortment(test);
        }
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input == &given.pixels) {
            return start_of(index);
        }
        return &input == &given.sizes ? std::optional(index) : std::nullopt;
    }

    void check() const override {
        std::vector<Summary> expected;
        const std::uint32_t* next = given.pixels.data();
        for (const std::uint32_t size : given.sizes) {
            std::vector<std::uint32_t> sorted(next, next + size);
            next += size;
            std::ranges::sort(sorted);
            Summary summary{};
            for (auto run = sorted.begin(); run != sorted.end(); ++summary.colours) {
                const auto end = std::upper_bound(run, sorted.end(), *run);
                if (end - run > summary.count) {
                    summary.commonest = *run;
                    summary.count = end - run;
                }
                run = end;
            }
            expected.push_back(summary);
        }
        perflab::expect_equal(answer.summaries, expected);
    }

private:
    void make_room(const std::vector<std::size_t>& sizes) {
        std::ranges::copy(sizes, given.sizes.resize(sizes.size()).begin());
        given.pixels.resize(start_of(sizes.size()));
        given.summaries.resize(sizes.size());
    }

    std::size_t start_of(std::size_t index) const {
        return std::reduce(given.sizes.begin(), given.sizes.begin() + index);
    }

    std::span<std::uint32_t> image(std::size_t index) const {
        return {given.pixels.data() + start_of(index), given.sizes[index]};
    }

    void continue_album(std::size_t call) {
        constexpr std::size_t images = album_size / album_calls;
        make_room(std::vector<std::size_t>(images, album_pixels));
        for (std::size_t at = 0; at < given.pixels.size(); ++at) {
            given.pixels[at] = album_colour(call * images + at / album_pixels, at % album_pixels);
        }
    }

    void paint_assortment(perflab::Case& test) {
        perflab::Random& random = test.random;
        const std::uint32_t highest = (1U << given.depth[0]) - 1;
        const std::size_t first_size = perflab::draw_length(random, 0, test.size);
        // A long life has one image a call, since a solution may allocate 2^24 counters for each.
        if (test.call >= 2) {
            make_room({first_size});
            paint_noise(random, image(0), highest);
            return;
        }
        const std::size_t last_size = perflab::draw_length(random, 0, test.size);
        make_room({first_size, test.size, test.size, last_size});
        perflab::fill_values(random, image(0), 0U, highest);
        // A plain image has the largest count, and a noisy one has the most colours.
        std::ranges::fill(image(1), perflab::draw_value(random, 0U, highest));
        const std::span noisy = image(2);
        paint_noise(random, noisy, highest);
        // The same colours again meet any count that was left behind.
        for (std::uint32_t& pixel : image(3)) {
            pixel = perflab::pick(random, noisy);
        }
    }
};

}  // namespace

PERFLAB_WORKLOAD(ImageWorkload)
