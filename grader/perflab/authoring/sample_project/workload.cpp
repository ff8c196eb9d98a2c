#include "perflab/workload.hpp"

#include "buffers.hpp"

struct LabWorkload : perflab::Workload<Buffers> {
    // AUTHOR: name three or more workloads, on each of which the starter takes at most 100 ms.
    perflab::Plan plan() const override {
        return {.workloads = {{"small", 8000}, {"large", 4000}, {"long", 6000}},
                .largest_size = 10'000};
    }

    // AUTHOR: give each timed workload its own shape, and the untimed cases every shape.
    void generate(perflab::Case& test) override {
        const std::size_t entries = !test.timed          ? test.dimension("entries", 0, 300)
                                    : test.workload == 1 ? 2000
                                                         : 500;
        std::vector<std::string> words(entries + entries / 8 + 1);
        std::string dictionary;
        for (std::size_t i = 0; i < words.size(); ++i) {
            for (std::size_t left = test.random.between(1, test.workload == 2 ? 20 : 7); left > 0;
                 --left) {
                words[i] += static_cast<char>('a' + test.random.below(26));
            }
            dictionary += i < entries ? words[i] + '\n' : "";
        }
        std::string text;
        for (std::size_t i = 0; i < test.size; ++i) {
            text.append(test.random.between(1, 2), ' ')
                .append(words[test.random.below(words.size())]);
        }
        given.dictionary.assign(dictionary);
        given.text.assign(text);
        given.misspelt.resize(1);
    }
};
PERFLAB_WORKLOAD(LabWorkload)
