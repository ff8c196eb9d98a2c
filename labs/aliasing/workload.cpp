#include "perflab/workload.hpp"

#include <array>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

// A short film, played many times, stays in the core's own L2 cache. With a long one, every fast
// solution would wait for memory, however many pixels its instructions handle.
constexpr std::size_t timed_pixels = 160 * 120;
constexpr std::size_t timed_frames = 7;
constexpr std::size_t timed_plays = 64;
// Enough to overflow 16-bit counters, even if 32 of them share the pixels.
constexpr std::size_t most_pixels = 2'200'003;
// More than 16 bits can count, as long as the frames are small.
constexpr std::size_t most_frames = 80'000;

// In the largest frames every pixel moves, which overflows narrow counters.
bool all_must_move(const perflab::Case& test) { return !test.timed && test.size > 2'000'000; }

std::uint8_t choose_threshold(perflab::Case& test) {
    if (test.timed || all_must_move(test)) {
        return test.random.between(40, 90);
    }
    constexpr std::array<std::uint8_t, 6> extremes{0, 1, 127, 128, 254, 255};
    return test.random.one_in(2) ? perflab::pick(test.random, extremes) : test.random.below(256);
}

std::size_t choose_frames(perflab::Case& test) {
    if (test.timed) {
        return timed_frames;
    }
    const std::size_t frames =
        test.dimension("frames", 1, std::min(most_pixels / (test.size + 1), most_frames));
    // A caller may ask for the background before any frame, or twice in a row.
    return frames < 10 && test.size < 100 && test.random.one_in(4) ? 0 : frames;
}

enum class Scene { noise, all_moving, close_calls, nearly_still, frozen };

class DetectorWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_pixels,
                .items = timed_pixels * timed_frames * timed_plays,
                .edge_sizes = {63, 64, 65, 127, 128, 129, 224},
                .largest_size = most_pixels,
                .long_lives = {3, 40, 300},
                .size_name = "pixels"};
    }

    void setup(perflab::Case& test) override {
        given.threshold.assign(choose_threshold(test));
        background_.resize(test.size);
        test.random.fill(background_);
        given.first_frame.assign(background_);
        last_frame_ = background_;
    }

    void generate(perflab::Case& test) override {
        const std::size_t frames = choose_frames(test);
        const std::span<std::uint8_t> film = given.frames.resize(frames, test.size);
        test.random.fill(film);
        given.moving.resize(test.timed ? frames * timed_plays : frames);
        given.background.resize(test.size);
        if (test.timed) {
            return;
        }
        moving_.clear();
        for (std::size_t i = 0; i < frames; ++i) {
            // A scene may last long enough for the background to cross its whole range.
            if (scene_frames_ == 0) {
                scene_ = all_must_move(test) ? Scene::all_moving
                                             : static_cast<Scene>(test.random.next() % 5);
                scene_frames_ = perflab::draw_length(test.random, 1, frames < 500 ? 3 : 400);
            }
            --scene_frames_;
            const std::span<std::uint8_t> frame = film.subspan(i * test.size, test.size);
            stage(test.random, frame);
            follow(frame);
        }
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& wrong,
                                         std::size_t index) const override {
        const std::size_t pixels = given.first_frame.size();
        if (&input == &given.frames && input.size() > 0) {
            // The start of the frame that was miscounted, or this pixel of the last frame.
            return &wrong == &answer.moving ? index * pixels % input.size()
                                            : input.size() - pixels + index;
        }
        if (&input == &given.first_frame && &wrong == &answer.background) {
            return index;
        }
        return std::nullopt;
    }

    void check() const override {
        perflab::expect_equal(answer.moving, moving_);
        perflab::expect_equal(answer.background, background_);
    }

private:
    // Turns a frame of noise into one of the current scene.
    void stage(perflab::Random& random, std::span<std::uint8_t> frame) const {
        if (scene_ == Scene::all_moving) {
            std::ranges::transform(background_, frame.begin(),
                                   [](int known) { return known < 128 ? 255 : 0; });
        } else if (scene_ == Scene::close_calls) {
            const int threshold = given.threshold[0];
            const std::array changes{-threshold - 1, -threshold,   -1, 0, 0, 1,
                                     threshold,      threshold + 1};
            std::ranges::transform(
                background_, frame, frame.begin(), [&](int known, unsigned noise) {
                    return std::clamp(known + changes[noise % changes.size()], 0, 255);
                });
        } else if (scene_ == Scene::nearly_still && !frame.empty()) {
            std::ranges::copy(background_, frame.begin());
            const std::size_t place = random.below(frame.size());
            frame[place] = random.below(256);
        } else if (scene_ == Scene::frozen) {
            std::ranges::copy(last_frame_, frame.begin());
        }
    }

    void follow(std::span<const std::uint8_t> frame) {
        std::uint32_t moving = 0;
        for (std::size_t i = 0; i < frame.size(); ++i) {
            const int seen = frame[i];
            const int known = background_[i];
            moving += std::max(seen, known) > std::min(seen, known) + given.threshold[0];
            background_[i] = std::clamp(seen, known - 1, known + 1);
        }
        moving_.push_back(moving);
        last_frame_.assign(frame.begin(), frame.end());
    }

    std::vector<std::uint8_t> background_;
    std::vector<std::uint8_t> last_frame_;
    std::vector<std::uint32_t> moving_;
    Scene scene_ = Scene::noise;
    std::size_t scene_frames_ = 0;
};

}  // namespace

PERFLAB_WORKLOAD(DetectorWorkload)
