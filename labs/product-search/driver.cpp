#include "perflab/driver.hpp"

#include <algorithm>

#include "buffers.hpp"
#include "task.hpp"

namespace {

class ShopDriver : public perflab::Driver<Buffers> {
public:
    void prepare() override {
        shop_ = open_shop({io.price_bands, io.ratings, io.stock, io.on_sale, io.views});
    }

    void call() override {
        const Visits visits{{io.text.data(), io.text.size()}, io.baskets};
        for (std::size_t step = 0; step < io.queries.size(); step += worker_count) {
            perflab::on_each_core([&](std::size_t worker) {
                io.answers[step + worker] =
                    shop_->answer(worker, io.queries[step + worker], visits);
            });
        }
        std::ranges::copy(shop_->impressions(), io.impressions.begin());
    }

private:
    std::unique_ptr<Shop> shop_;
};

}  // namespace

PERFLAB_DRIVER(ShopDriver)
