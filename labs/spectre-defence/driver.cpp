#include "perflab/driver.hpp"

#include <array>

#include "buffers.hpp"
#include "perflab/leak_test.hpp"
#include "task.hpp"

namespace {

// Each has its own loop, so that the timed one pays for neither of the others.
enum class Lengths { below_256, any, slow };

struct FontDriver : perflab::Driver<Buffers> {
    alignas(128) std::array<std::size_t, 16> length{};  // alone on its lines

    // A speculative load from a page that is not mapped yet would leave no trace.
    void prepare() override {
        for (std::size_t offset = 0; offset < io.glyphs.size(); offset += glyph_stride) {
            perflab::leak_test::touch(&io.glyphs[offset]);
        }
    }

    void call() override {
        if (io.slow_length[0] != 0) {
            look_up_all<Lengths::slow>();
        } else if (io.any_length[0] != 0) {
            look_up_all<Lengths::any>();
        } else {
            look_up_all<Lengths::below_256>();
        }
    }

    template <Lengths lengths>
    void look_up_all() {
        const Font font{io.map.data(), length.data(), io.glyphs.data()};
        std::uint8_t* width = io.widths.data();
        for (const LookUp look_up : io.look_ups) {
            length[0] = lengths == Lengths::any ? look_up.full_length() : look_up.length;
            if constexpr (lengths == Lengths::slow) {
                perflab::leak_test::evict(length.data());
            }
            *width++ = glyph_width(font, look_up.code);
        }
    }
};

}  // namespace

PERFLAB_DRIVER(FontDriver)
