// The driver of a lab that has no driver.cpp. The build includes this after the lab's buffers.hpp.
#pragma once

#include "perflab/driver.hpp"

namespace perflab {

template <class Buffers>
struct DefaultDriver : Driver<Buffers> {
    void call() override { this->io.call(); }
};

}  // namespace perflab
