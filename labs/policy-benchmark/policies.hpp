// The three families of policy. The judge has its own copy, with which it finds their true costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "perflab/random.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum class Family : std::uint32_t { hash, rules, table };

struct Design {
    Family family;
    std::uint32_t depth;  // its rounds of hashing, rules or levels of table
    std::uint64_t seed;
};

class Implementation {
public:
    explicit Implementation(const Design& design)
        : design_(design), words_(design.family == Family::table ? table_words : 16) {
        perflab::Random random(design.seed);
        for (std::uint32_t& word : words_) {
            word = static_cast<std::uint32_t>(random.next());
        }
    }

    [[gnu::noinline]] std::uint32_t pick_server(std::uint32_t flow) const {
        const std::uint32_t* const words = words_.data();
        const auto multiplier = static_cast<std::uint32_t>(design_.seed) << 3 | 5;
        std::uint32_t server = 0;
        switch (design_.family) {
            case Family::hash:
                for (std::uint32_t round = 0; round < design_.depth; ++round) {
                    flow = (flow ^ flow >> 15) * multiplier;
                }
                return flow;
            case Family::rules:
                for (std::uint32_t rule = 0; rule < design_.depth; ++rule) {
                    flow = 5 * flow + 0x9e3779b9;
                    if (flow >> 31) {
                        asm volatile("");  // stands for a rule's action, which needs a real branch
                        server += rule;
                    }
                }
                return server;
            case Family::table:
                for (std::uint32_t level = 0; level < design_.depth; ++level) {
                    server = words[(server + flow) % table_words];
                }
        }
        return server;
    }

    std::span<const std::byte> memory() const { return std::as_bytes(std::span(words_)); }

private:
    static constexpr std::size_t table_words = 64 * 1024;

    Design design_;
    std::vector<std::uint32_t> words_;
};

inline void evict_lines(std::span<const std::byte> memory) {
#ifdef __x86_64__
    for (std::size_t offset = 0; offset < memory.size(); offset += 64) {
        _mm_clflush(&memory[offset]);
    }
    _mm_mfence();
#else
    for (std::size_t offset = 0; offset < memory.size(); offset += 64) {
        asm volatile("dc civac, %0" : : "r"(&memory[offset]) : "memory");
    }
    asm volatile("dsb sy" : : : "memory");
#endif
}
