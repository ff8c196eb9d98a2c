// Keeps the quotes and the separators of each 64 bytes in two masks, so that it never reads a byte
// again. The end of the text is copied into a block of zeros.
#include <immintrin.h>

#include <array>

#include "task.hpp"

namespace {

class Scanner {
public:
    explicit Scanner(std::uint32_t* out) : out_(out) {}

    void scan(const char* block, std::uint32_t base) {
        const __m256i low = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(block));
        const __m256i high = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(block + 32));
        const auto find = [&](char wanted) {
            const __m256i pattern = _mm256_set1_epi8(wanted);
            const std::uint32_t first = _mm256_movemask_epi8(_mm256_cmpeq_epi8(low, pattern));
            const std::uint32_t second = _mm256_movemask_epi8(_mm256_cmpeq_epi8(high, pattern));
            return std::uint64_t{second} << 32 | first;
        };
        const std::uint64_t quotes = find('"');
        std::uint64_t pending = quotes | find(',') | find('\n');
        while (pending) {
            const unsigned bit = _tzcnt_u64(pending);
            if (quotes >> bit & 1) {
                quoted_ = !quoted_;
            } else if (!quoted_) {
                *out_++ = base + bit;
            }
            pending = _blsr_u64(pending);
        }
    }

    const std::uint32_t* end() const { return out_; }

private:
    std::uint32_t* out_;
    bool quoted_ = false;
};

}  // namespace

std::size_t find_separators(std::string_view text, std::span<std::uint32_t> offsets) {
    Scanner scanner(offsets.data());
    std::uint32_t base = 0;
    for (; text.size() >= 64; text.remove_prefix(64), base += 64) {
        scanner.scan(text.data(), base);
    }
    std::array<char, 64> last{};
    text.copy(last.data(), text.size());
    scanner.scan(last.data(), base);
    return scanner.end() - offsets.data();
}
