// A textbook hash table that is sized for the image: linear probing over an array of colours and
// an array of counts, with ordinary branches.
#include <bit>
#include <vector>

#include "task.hpp"

namespace {

class ImageAnalyser : public Analyser {
public:
    Summary summarise(std::span<const std::uint32_t> pixels) override {
        const std::size_t size = std::bit_ceil(2 * pixels.size() + 2);
        const int shift = 32 - std::countr_zero(size);
        colours_.resize(size);
        counts_.assign(size, 0);
        Summary summary{};
        for (const std::uint32_t colour : pixels) {
            std::size_t at = colour * 2654435761U >> shift;
            while (counts_[at] != 0 && colours_[at] != colour) {
                at = (at + 1) & (size - 1);
            }
            colours_[at] = colour;
            const std::uint32_t count = ++counts_[at];
            summary.colours += count == 1;
            if (count > summary.count || (count == summary.count && colour < summary.commonest)) {
                summary.commonest = colour;
                summary.count = count;
            }
        }
        return summary;
    }

private:
    std::vector<std::uint32_t> colours_;
    std::vector<std::uint32_t> counts_;
};

}  // namespace

std::unique_ptr<Analyser> make_analyser(int /*depth*/) { return std::make_unique<ImageAnalyser>(); }
