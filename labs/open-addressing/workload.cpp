#include "perflab/workload.hpp"

#include <memory_resource>
#include <unordered_map>

#include "buffers.hpp"
#include "perflab/extras/draws.hpp"

namespace {

constexpr std::size_t timed_entries = 170'000;
constexpr std::size_t timed_paths = 8'000;
constexpr std::size_t timed_changes = 100;
constexpr Name common_names = 100;
constexpr std::size_t most_drawn_entries = 175'000;
// Enough to overfill any table of 2^n slots that is too small for the contract.
constexpr std::size_t most_entries = 525'000;

std::uint64_t key_of(Inode directory, Name name) { return std::uint64_t{directory} << 32 | name; }

// Directories inside one another: a path, and where each of its names leads.
struct Branch {
    Path path;
    std::array<Inode, longest_path> inodes;

    Entry entry(std::size_t depth) const {
        return {depth == 0 ? path.start : inodes[depth - 1], path.names[depth], inodes[depth]};
    }

    void list_in(std::vector<Entry>& entries) const {
        for (std::size_t i = 0; i < path.length; ++i) {
            entries.push_back(entry(i));
        }
    }
};

class CacheWorkload : public perflab::Workload<Buffers> {
public:
    perflab::Plan plan() const override {
        return {.timed_size = timed_entries,
                .items = timed_paths * longest_path,
                .edge_sizes = {63, 64, 65, 127, 128, 511, 1024},
                .largest_size = most_drawn_entries,
                .drawn_cases = 32,
                .large_shapes = {{1000, most_entries}},
                .long_lives = {3, 40},
                .size_name = "entries"};
    }

    void setup(perflab::Case& test) override {
        scramble_ = {test.random.between(1, UINT32_MAX) | 1,
                     test.random.between(1, UINT32_MAX) | 1};
        held_.reserve(test.timed ? 0 : test.size);
        std::vector<Entry> entries;
        while (entries.size() < test.size) {
            live_.push_back(new_branch(test, test.size - entries.size()));
            add(test, live_.back(), entries);
        }
        perflab::shuffle(test.random, entries);
        given.entries.assign(entries);
    }

    void generate(perflab::Case& test) override {
        const Changes changes = count_changes(test);
        remove_branches(test, changes.removals);
        add_branches(test, changes.additions);
        const std::size_t drawn =
            test.timed ? timed_paths : live_.size() / 2 + changes.removals + 8;
        const std::span paths = given.paths.resize(drawn + (test.timed ? 0 : live_.size()));
        for (Path& path : paths.first(drawn)) {
            path = any_path(test);
        }
        // A check also walks every branch, so that even one lost entry shows.
        for (std::size_t index = drawn; index < paths.size(); ++index) {
            paths[index] = live_[index - drawn].path;
        }
        given.inodes.resize(paths.size());
    }

    void check() const override {
        std::vector<Inode> expected;
        for (const Path& path : given.paths) {
            expected.push_back(last_step(path).inode);
        }
        perflab::expect_equal(answer.inodes, expected);
    }

    std::optional<std::size_t> source_of(const perflab::RawBuffer& input,
                                         const perflab::RawBuffer& /*wrong*/,
                                         std::size_t index) const override {
        if (&input == &given.paths) {
            return index;
        }
        const Entry step = last_step(given.paths[index]);
        const std::span entries(reinterpret_cast<const Entry*>(input.bytes().data()), input.size());
        const auto found = std::ranges::find_if(entries, [&](const Entry& entry) {
            return entry.directory == step.directory && entry.name == step.name;
        });
        return found == entries.end() ? std::nullopt
                                      : std::optional<std::size_t>(found - entries.begin());
    }

private:
    // Counted in branches.
    struct Changes {
        std::size_t removals;
        std::size_t additions;
    };

    Changes count_changes(perflab::Case& test) const {
        if (test.timed) {
            const std::size_t count = std::min(timed_changes, live_.size() / 8);
            return {count, count};
        }
        // A long life keeps replacing entries, so that tombstones fill a table that never clears
        // them. Meanwhile the number that stay rises, and falls to none.
        if (test.call >= 2) {
            const std::size_t height = test.growing() ? test.call % 50 : 49 - test.call % 50;
            const std::size_t staying = std::min(live_.size(), test.size * height / 8);
            return {live_.size() - staying, test.random.below(4 * test.size + 2)};
        }
        const std::size_t additions = test.dimension("added paths", 0, 20'000);
        const std::size_t removals = test.random.one_in(6)
                                         ? live_.size()
                                         : perflab::draw_length(test.random, 0, live_.size());
        return {removals,
                test.call == 0 ? additions : perflab::draw_length(test.random, 0, additions)};
    }

    // The look-up at which a path ends or fails, and what it finds.
    Entry last_step(const Path& path) const {
        Entry step{missing, 0, path.start};
        for (std::size_t i = 0; i < path.length && step.inode != missing; ++i) {
            const auto found = held_.find(key_of(step.inode, path.names[i]));
            step = {step.inode, path.names[i], found == held_.end() ? missing : found->second};
        }
        return step;
    }

    // Each step can be undone, so the numbers all differ, and none is `missing`.
    Inode scrambled(std::uint32_t number) const {
        const Inode once = number * scramble_[0];
        return (once ^ once >> 16) * scramble_[1];
    }

    // The second is the value that a table is most tempted to reserve.
    Inode new_inode() {
        const Inode inode = scrambled(++inode_count_);
        return inode_count_ == 2 ? UINT32_MAX : inode == UINT32_MAX ? scrambled(2) : inode;
    }

    Branch new_branch(perflab::Case& test, std::size_t most) {
        const std::size_t length = test.timed ? longest_path : test.random.between(1, longest_path);
        Branch branch{};
        branch.path.length = std::min(length, most);
        branch.path.start =
            live_.empty() ? new_inode() : live_[test.random.below(live_.size())].inodes[0];
        for (std::size_t i = 0; i < branch.path.length; ++i) {
            // The first name is new, since it goes into a directory that has entries already.
            branch.path.names[i] = i == 0 ? ~inode_count_ : test.random.below(common_names);
            branch.inodes[i] = new_inode();
        }
        // A cache gets a few hundred of these at most, since they may crowd a simple hash function.
        if (!test.timed && test.random.one_in(2 + live_.size() / 50)) {
            use_awkward_numbers(test.random, branch);
        }
        return branch;
    }

    // Numbers that a table might reserve or cut short. They repeat, so paths also meet and loop.
    static void use_awkward_numbers(perflab::Random& random, Branch& branch) {
        const auto awkward = [&](std::uint32_t least) {
            return random.one_in(3) ? perflab::pick(random, std::array{least, UINT32_MAX})
                                    : perflab::draw_value(random, least, UINT32_MAX);
        };
        branch.path.start = awkward(1);
        for (std::size_t i = 0; i < branch.path.length; ++i) {
            branch.path.names[i] = awkward(0);
            branch.inodes[i] = awkward(1);
        }
    }

    // Lists the branch's entries, but none whose directory and name the cache holds already.
    void add(const perflab::Case& test, const Branch& branch, std::vector<Entry>& entries) {
        for (std::size_t i = 0; i < branch.path.length; ++i) {
            const Entry entry = branch.entry(i);
            if (test.timed ||
                held_.try_emplace(key_of(entry.directory, entry.name), entry.inode).second) {
                entries.push_back(entry);
            }
        }
    }

    void remove_branches(perflab::Case& test, std::size_t count) {
        std::vector<Entry> entries;
        for (; count > 0 && !live_.empty(); --count) {
            std::swap(live_[test.random.below(live_.size())], live_.back());
            gone_.push_back(live_.back());
            live_.pop_back();
            gone_.back().list_in(entries);
            if (!test.timed && test.random.one_in(4)) {
                gone_.back().list_in(entries);  // again, when there is nothing to remove
            }
        }
        // Entries that most likely never were, even in an empty cache.
        if (!test.timed && test.random.one_in(2)) {
            new_branch(test, longest_path).list_in(entries);
        }
        for (const Entry& entry : entries) {
            held_.erase(key_of(entry.directory, entry.name));
        }
        given.removed.assign(entries);
    }

    void add_branches(perflab::Case& test, std::size_t count) {
        std::vector<Entry> entries;
        for (; count > 0; --count) {
            if (!gone_.empty() && test.random.one_in(4)) {
                live_.push_back(gone_.back());
                gone_.pop_back();
                if (!test.timed && test.random.one_in(2)) {
                    // The same name comes back, and leads somewhere else.
                    live_.back().inodes[live_.back().path.length - 1] = new_inode();
                }
            } else {
                live_.push_back(new_branch(test, longest_path));
            }
            add(test, live_.back(), entries);
        }
        given.added.assign(entries);
    }

    // One path in ten is likely to end in a name that does not exist.
    Path any_path(perflab::Case& test) {
        const bool stale =
            live_.empty() || (!gone_.empty() && test.random.one_in(test.timed ? 100 : 5));
        const std::vector<Branch>& branches = stale ? gone_ : live_;
        if (branches.empty()) {
            return {new_inode(), 1, {}};
        }
        // Of those that have gone, the latest are the likeliest to be found by mistake.
        const std::size_t place =
            stale && !test.timed
                ? branches.size() - perflab::draw_length(test.random, 1, branches.size())
                : test.random.below(branches.size());
        const Branch& branch = branches[place];
        Path path = branch.path;
        if (!test.timed) {
            // Starting part of the way down shows whether the deeper entries were removed too.
            if (const std::uint32_t skip = test.random.below(path.length); skip > 0) {
                path.start = branch.inodes[skip - 1];
                std::shift_left(path.names.begin(), path.names.end(), skip);
                path.length -= skip;
            }
            path.length = test.random.between(1, path.length);
        }
        if (test.random.one_in(10)) {
            path.names[path.length - 1] ^= 1U << test.random.below(32);
        } else if (!test.timed && test.random.one_in(10)) {
            const Inode other = path.start ^ 1U << test.random.below(32);
            path.start = other == missing ? path.start : other;
        }
        return path;
    }

    std::vector<Branch> live_;
    std::vector<Branch> gone_;
    std::pmr::monotonic_buffer_resource memory_;
    std::pmr::unordered_map<std::uint64_t, Inode> held_{&memory_};  // only in untimed cases
    std::array<std::uint32_t, 2> scramble_{};
    std::uint32_t inode_count_ = 0;
};

}  // namespace

PERFLAB_WORKLOAD(CacheWorkload)
