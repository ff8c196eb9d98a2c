#include "judge/shrink.hpp"

#include <bit>
#include <functional>
#include <string_view>
#include <utility>

#include "judge/case_list.hpp"
#include "judge/cases.hpp"
#include "judge/system.hpp"

namespace perflab {
namespace {

constexpr std::chrono::seconds shrinking_limit{4};

using Axis = std::function<std::size_t&(CaseId&)>;
using TryCase = std::function<std::optional<Failure>(const CaseId&)>;

class Shrinker {
public:
    Shrinker(Failure first, TryCase try_case)
        : best_(std::move(first)), try_case_(std::move(try_case)) {}

    const Failure& best() const { return best_; }
    CaseId best_id() const { return best_.case_id.value_or(CaseId{}); }

    // Powers of two and their successors come first, because bisection alone would stop at once
    // on a failure that needs a multiple of something.
    void lower(const Axis& axis, std::size_t least) {
        std::size_t passes = least;
        for (std::size_t guess = least; guess < value(axis) && !fails_with(axis, guess);
             guess = guess < 2 || std::has_single_bit(guess) ? guess + 1 : std::bit_ceil(guess)) {
            passes = guess;
        }
        for (std::size_t fails = value(axis); fails > passes + 1;) {
            const std::size_t middle = passes + (fails - passes) / 2;
            (fails_with(axis, middle) ? fails : passes) = middle;
        }
    }

    // A failure in a later call may be due only to that call's input, and not to the earlier ones.
    void try_single_calls() {
        constexpr int tries = 8;
        for (int tried = 0; tried < tries && best_id().calls > 1 && !best_id().timed; ++tried) {
            CaseId id = best_id();
            id.calls = 1;
            id.seeds.front() += std::uint64_t{3} * (tried + 1);  // which keeps the skew
            fails_alike(id);
        }
    }

private:
    std::size_t value(const Axis& axis) const {
        CaseId id = best_id();
        return axis(id);
    }

    bool fails_with(const Axis& axis, std::size_t guess) {
        CaseId id = best_id();
        axis(id) = guess;
        return fails_alike(id);
    }

    // If it does, it becomes the best.
    bool fails_alike(const CaseId& id) {
        if (Clock::now() > deadline_) {
            return false;
        }
        std::optional<Failure> failure = try_case_(id);
        const bool alike = failure && std::string_view(failure->kind) == best_.kind &&
                           failure->shape.size() == best_.shape.size();
        if (alike) {
            best_ = std::move(*failure);
        }
        return alike;
    }

    Failure best_;
    TryCase try_case_;
    Clock::time_point deadline_ = Clock::now() + shrinking_limit;
};

}  // namespace

std::optional<Failure> shrink(const CaseId& id, const Program& program, const Program& baseline) {
    const TryCase try_case = [&](const CaseId& candidate) -> std::optional<Failure> {
        try {
            run_cases({&candidate, 1}, program, baseline);
        } catch (const Failure& failure) {
            if (!failure.trusted && failure.case_id) {
                return failure;
            }
        }
        return std::nullopt;
    };
    std::optional<Failure> alone = try_case(id);
    if (!alone) {
        return std::nullopt;
    }
    Shrinker shrinker(std::move(*alone), try_case);
    // A lab that has no sizes drawn may take only its own, and those ran in order.
    if (const Plan plan = make_workload()->plan(); plan.drawn_cases > 0) {
        shrinker.lower([](CaseId& each) -> std::size_t& { return each.size; },
                       size_range(plan.for_workload(id.workload), id.timed).least);
    }
    for (std::size_t index = 0; index < shrinker.best_id().dimensions.size(); ++index) {
        shrinker.lower([index](CaseId& each) -> std::size_t& { return each.dimensions[index]; }, 0);
    }
    shrinker.try_single_calls();
    return shrinker.best();
}

}  // namespace perflab
