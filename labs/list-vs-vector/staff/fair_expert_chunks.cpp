// The sorted sequence, cut into chunks of bounded length that each know their total cost.
#include <algorithm>
#include <tuple>
#include <vector>

#include "task.hpp"

namespace {

constexpr std::size_t longest_chunk = 256;

bool cheaper(const Order& a, const Order& b) {
    return std::tie(a.price, a.id) < std::tie(b.price, b.id);
}

std::uint64_t cost_of(const Order& order) { return std::uint64_t{order.price} * order.quantity; }

struct Chunk {
    Order bound;  // no order here comes after it, and every order in a later chunk does
    std::uint64_t total;
    std::vector<Order> orders;
};

class Book : public OrderBook {
public:
    void add(Order order) override {
        const auto chunk = chunk_of(order);
        chunk->orders.insert(std::ranges::lower_bound(chunk->orders, order, cheaper), order);
        chunk->total += cost_of(order);
        if (chunk->orders.size() > longest_chunk) {
            split(chunk);
        }
    }

    std::uint32_t cancel(std::uint32_t id, std::uint32_t price) override {
        const Order wanted{id, price, 0};
        const auto chunk = chunk_of(wanted);
        const auto found = std::ranges::lower_bound(chunk->orders, wanted, cheaper);
        if (found == chunk->orders.end() || found->id != id) {
            return 0;
        }
        const Order order = *found;
        chunk->total -= cost_of(order);
        chunk->orders.erase(found);
        return order.quantity;
    }

    std::uint64_t cost_up_to(std::uint32_t limit) const override {
        std::uint64_t cost = 0;
        for (const Chunk& chunk : chunks_) {
            if (chunk.bound.price <= limit) {
                cost += chunk.total;
                continue;
            }
            for (const Order& order : chunk.orders) {
                if (order.price > limit) {
                    break;
                }
                cost += cost_of(order);
            }
            break;
        }
        return cost;
    }

private:
    std::vector<Chunk>::iterator chunk_of(const Order& order) {
        return std::ranges::lower_bound(chunks_, order, cheaper, &Chunk::bound);
    }

    void split(std::vector<Chunk>::iterator chunk) {
        const auto middle = chunk->orders.begin() + longest_chunk / 2;
        Chunk lower{*(middle - 1), 0, {chunk->orders.begin(), middle}};
        for (const Order& order : lower.orders) {
            lower.total += cost_of(order);
        }
        chunk->total -= lower.total;
        chunk->orders.erase(chunk->orders.begin(), middle);
        chunks_.insert(chunk, std::move(lower));
    }

    std::vector<Chunk> chunks_{{{0, UINT32_MAX, 0}, 0, {}}};
};

}  // namespace

std::unique_ptr<OrderBook> open_book(std::span<const Order> overnight) {
    auto book = std::make_unique<Book>();
    for (const Order& order : overnight) {
        book->add(order);
    }
    return book;
}
