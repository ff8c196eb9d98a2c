// A small class holds one block size's reciprocal, rounded up, and an algorithm adds the quotients.
#include <functional>
#include <limits>
#include <numeric>

#include "task.hpp"

namespace {

class Divider {
public:
    explicit Divider(std::uint32_t divisor)
        : reciprocal_(std::numeric_limits<std::uint64_t>::max() / divisor + 1) {}

    std::uint64_t operator()(std::uint32_t dividend) const {
        if (reciprocal_ == 0) {  // the divisor is 1, and 2^64 has wrapped round
            return dividend;
        }
        return static_cast<unsigned __int128>(reciprocal_) * dividend >> 64;
    }

private:
    std::uint64_t reciprocal_;
};

}  // namespace

void count_full_blocks(std::span<const std::uint32_t> file_sizes,
                       std::span<const std::uint32_t> block_sizes,
                       std::span<std::uint64_t> totals) {
    for (std::size_t k = 0; k < block_sizes.size(); ++k) {
        totals[k] = std::transform_reduce(file_sizes.begin(), file_sizes.end(), std::uint64_t{0},
                                          std::plus{}, Divider(block_sizes[k]));
    }
}
