#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct BookDriver : perflab::Driver<Buffers> {
    std::unique_ptr<OrderBook> book;

    void prepare() override { book = open_book(io.overnight); }

    void call() override {
        std::ranges::transform(io.requests, io.replies.begin(),
                               [&](const Request& request) { return serve(request); });
    }

    std::uint64_t serve(const Request& request) const {
        switch (request.kind) {
            case Request::add:
                book->add(request.order);
                return 0;
            case Request::cancel:
                return book->cancel(request.order.id, request.order.price);
            default:
                return book->cost_up_to(request.order.price);
        }
    }
};

}  // namespace

PERFLAB_DRIVER(BookDriver)
