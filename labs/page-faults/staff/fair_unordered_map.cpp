// Counts in a std::unordered_map. It allocates a node for each colour, but the heap reuses the same
// few pages for every image.
#include <unordered_map>

#include "task.hpp"

namespace {

class ImageAnalyser : public Analyser {
public:
    Summary summarise(std::span<const std::uint32_t> pixels) override {
        std::unordered_map<std::uint32_t, std::uint32_t> counts;
        for (const std::uint32_t colour : pixels) {
            ++counts[colour];
        }
        Summary summary{static_cast<std::uint32_t>(counts.size()), 0, 0};
        for (const auto& [colour, count] : counts) {
            if (count > summary.count || (count == summary.count && colour < summary.commonest)) {
                summary.commonest = colour;
                summary.count = count;
            }
        }
        return summary;
    }
};

}  // namespace

std::unique_ptr<Analyser> make_analyser(int /*depth*/) { return std::make_unique<ImageAnalyser>(); }
