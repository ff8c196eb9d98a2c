#include "perflab/driver.hpp"

#include "buffers.hpp"
#include "task.hpp"

namespace {

class WarehouseDriver : public perflab::Driver<Buffers> {
public:
    void prepare() override {
        warehouse_ = open_warehouse(
            {io.products, io.orders, io.bins, io.prices, io.sales, io.limits[0], io.limits[1]});
    }

    void call() override {
        for (std::size_t i = 0; i < io.requests.size(); ++i) {
            io.answers[i] = warehouse_->answer(io.requests[i], io.scans);
        }
    }

private:
    std::unique_ptr<Warehouse> warehouse_;
};

}  // namespace

PERFLAB_DRIVER(WarehouseDriver)
