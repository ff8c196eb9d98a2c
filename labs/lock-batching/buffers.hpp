#pragma once

#include <cstdint>
#include <string>

#include "perflab/buffers.hpp"
#include "task.hpp"

enum class Pace : std::uint8_t {
    free,     // neither thread waits for the other
    in_step,  // neither begins a step until both have finished the one before
    turns,    // they take one step each, thread 0 first
    // The same turns, but nothing in the driver orders one thread's accesses before the other's.
    // ThreadSanitizer then sees only the solution's own synchronisation.
    unordered_turns,
};

// Add a batch, and perhaps take a snapshot. Both threads have the same number of steps.
struct Step {
    std::uint32_t samples : 31;
    std::uint32_t snapshot : 1;
};

struct Snapshot {
    Summary summary;
    std::uint64_t other_steps;  // that the other thread was known to have finished beforehand
};

inline std::string to_text(Pace pace) {
    return pace == Pace::free || pace == Pace::in_step ? "at once" : "by turns";
}

inline std::string to_text(const Step& step) {
    return "(add " + std::to_string(step.samples) + (step.snapshot ? ", snapshot)" : ")");
}

inline std::string to_text(const Summary& summary) {
    std::string text =
        "{count " + std::to_string(summary.count) + ", total " + std::to_string(summary.total);
    for (std::size_t bucket = 0; bucket < bucket_count; ++bucket) {
        if (summary.buckets[bucket] != 0) {
            text += ", [" + std::to_string(bucket) + "] " + std::to_string(summary.buckets[bucket]);
        }
    }
    return text + "}";
}

inline std::string to_text(const Snapshot& snapshot) { return to_text(snapshot.summary); }

struct Buffers : perflab::BufferSet {
    Input<Pace> pace{this, "the threads run"};
    Input<Step> steps[2]{{this, "thread 0's steps"}, {this, "thread 1's steps"}};
    Input<std::uint32_t> samples[2]{{this, "thread 0's samples"}, {this, "thread 1's samples"}};
    Output<Snapshot> snapshots[2]{{this, "thread 0's snapshots"}, {this, "thread 1's snapshots"}};
    Output<Summary> last{this, "last snapshot"};  // by thread 0, once both have finished
};
