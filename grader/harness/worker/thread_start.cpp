// In the optimised build, the linker sends every start of a thread through here.
#include "common/placement.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
extern "C" int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);

extern "C" int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                     void* (*routine)(void*), void* argument) {
    return perflab::create_placed_thread(__real_pthread_create, thread, attributes, routine,
                                         argument);
}
// NOLINTEND(bugprone-reserved-identifier)
