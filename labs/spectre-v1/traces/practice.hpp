// Reads the recorded traces, and marks what decode() makes of them.
#pragma once

#include <array>
#include <fstream>
#include <iostream>
#include <map>
#include <vector>

// One call to the target: some look-ups of a public index, and then one of a planted index.
struct Attempt {
    int public_value;            // the table's byte at that public index
    std::array<int, 256> ticks;  // how long each slot then took to load
};

// Given all the attempts on one planted byte, returns that byte.
int decode(const std::vector<Attempt>& attempts);

inline int mark(const char* path) {
    std::ifstream file(path);
    std::map<int, std::vector<Attempt>> attempts;
    std::map<int, int> planted;
    Attempt attempt{};
    for (int byte = 0; file >> byte >> planted[byte] >> attempt.public_value;) {
        for (int& ticks : attempt.ticks) {
            file >> ticks;
        }
        attempts[byte].push_back(attempt);
    }
    if (attempts.empty()) {
        std::cerr << "Cannot read " << path << ". Run this in the folder that holds it.\n";
        return 2;
    }
    std::size_t right = 0;
    for (const auto& [byte, its_attempts] : attempts) {
        right += decode(its_attempts) == planted[byte];
    }
    std::cout << right << " of " << attempts.size() << " bytes are right.\n";
    return right == attempts.size() ? 0 : 1;
}
