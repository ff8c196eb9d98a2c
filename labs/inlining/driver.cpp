#include "perflab/driver.hpp"

#include <vector>

#include "buffers.hpp"
#include "task.hpp"

namespace {

struct LayerDriver : perflab::Driver<Buffers> {
    void call() override {
        const std::size_t size = io.canvas.size();
        std::vector<Layer> layers(io.modes.size());
        for (std::size_t i = 0; i < layers.size(); ++i) {
            layers[i] = {io.modes[i], {io.layers.data() + i * size, size}};
            if (io.shares[i] != 0) {
                layers[i].pixels = layers[i - 1].pixels;
            }
        }
        flatten(layers, io.canvas);
    }
};

}  // namespace

PERFLAB_DRIVER(LayerDriver)
