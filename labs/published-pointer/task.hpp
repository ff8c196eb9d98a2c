#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

inline constexpr std::size_t thread_count = 2;
inline constexpr std::size_t most_tables = 8;

struct Route {
    std::uint16_t version;  // of the table that gave this answer; it wraps after 65,535
    std::uint16_t server;
};

// Says which server holds a key. The grader makes the tables and defines these functions. A table
// never changes, so both threads may search it at once. It cannot be copied.
class Table {
public:
    Table(std::uint16_t version, std::uint32_t seed);
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;
    ~Table();

    // Usually quick, but the thread can be held up in here for any length of time.
    Route find(std::uint32_t key) const;

private:
    std::uint16_t version_;
    std::uint32_t seed_;
    std::array<std::uint16_t, 64> servers_;
};

// `thread` is the caller's number, 0 or 1. A thread may stay idle for ever, so a call may wait for
// one that is in progress, but not for one that has yet to begin.
//
// Either thread may destroy a table, but not while a find() is using it. Destroying the router,
// which happens after all calls, must destroy every table that is left.
class Router {
public:
    virtual ~Router() = default;

    // Returns find(key) of the table from the last publish() that happened before this call, or of
    // a newer one. A thread never goes back to an older table than it has already used.
    virtual Route look_up(std::size_t thread, std::uint32_t key) = 0;

    // Replaces the table, perhaps while the other thread is in look_up(). Either thread may
    // publish, but each publish() happens before the next. When it returns, at most `most_tables`
    // tables may exist, the new one included.
    virtual void publish(std::size_t thread, std::unique_ptr<const Table> table) = 0;
};

// `first` counts as published. Only one router exists at a time.
std::unique_ptr<Router> make_router(std::unique_ptr<const Table> first);
