#include "perflab/driver.hpp"

#include <algorithm>

#include "buffers.hpp"
#include "task.hpp"

namespace {

class ProbeDriver : public perflab::Driver<Buffers>, Machine {
public:
    void call() override {
        for (machine_ = 0; machine_ < io.shapes.size(); ++machine_) {
            io.shapes[machine_] = probe(*this);
        }
    }

private:
    double time_per_load(std::span<const std::uint32_t> offsets) override {
        Request& request = io.request[0];
        request.machine = machine_;
        request.count = offsets.size();
        std::copy_n(offsets.begin(), std::min(offsets.size(), max_offsets),
                    request.offsets.begin());
        perflab::ask_judge();
        return request.nanoseconds;
    }

    std::size_t machine_ = 0;
};

}  // namespace

PERFLAB_DRIVER(ProbeDriver)
