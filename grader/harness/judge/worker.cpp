#include "judge/worker.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "judge/failure.hpp"
#include "judge/mismatch.hpp"

namespace perflab {

Worker::Worker(const Program& program, bool timed, std::size_t heap_offset)
    : trusted_(program.trusted) {
    Channel& channel = region_.channel();
    channel.threads = lab_cpus().size();
    channel.one_core = lab_cpus().front() == lab_cpus().back();
    channel.heap_offset = heap_offset;
    channel.heap_copies = program.build == Build::sanitized;
    channel.unbuffered = !timed;
    process_ = std::make_unique<Process>(program, region_, transcript_);
    in_stage("start", nullptr, [&] { process_->await_start(); });
    has_team_ = channel.has_team != 0;
    process_->assign_cpus(has_team_);
}

void Worker::prepare(AnyWorkload& workload, Placement placement) {
    earlier_inputs_.clear();
    latest_inputs_.clear();
    region_.send_setup(workload.given_buffers(), placement);
    region_.show_answers(workload.answer_buffers());
    in_stage("prepare", &workload, [&] { run(workload); });
}

Timing Worker::call(AnyWorkload& workload, std::uint64_t schedule_seed) {
    const BufferSet& given = workload.given_buffers();
    earlier_inputs_ = std::exchange(latest_inputs_, history_rows(given));
    region_.send_inputs(given);
    region_.channel().schedule_seed = schedule_seed;
    Timing timing;
    in_stage("call", &workload, [&] {
        timing = run(workload);
        region_.check_guards(given);
    });
    return timing;
}

void Worker::examine(AnyWorkload& workload, const std::function<void()>& check) {
    region_.show_answers(workload.answer_buffers());
    in_stage("call", &workload, [&] {
        try {
            check();
        } catch (const Mismatch& mismatch) {
            Failure failure("wrong");
            failure.reason = mismatch.reason;
            failure.mismatch = describe(mismatch, workload, earlier_inputs_);
            throw failure;
        }
    });
}

Timing Worker::run(AnyWorkload& workload) {
    return process_->run_until_stopped([&] {
        Channel& channel = region_.channel();
        if (!has_team_ && lab_cpus().size() > 1 && channel.asking == 0) {
            if (const std::uint32_t wanted_core = std::exchange(channel.wanted_core, 0)) {
                process_->move_new_thread(wanted_core - 1);
            }
            return std::exchange(channel.done, 0) == 0;
        }
        const bool asked = region_.take_request();
        if (asked) {
            workload.serve();
        }
        return asked;
    });
}

void Worker::in_stage(const char* stage, AnyWorkload* workload, const std::function<void()>& step) {
    try {
        step();
    } catch (Failure& failure) {
        if (!process_) {
            throw;  // from a call inside inspect(), and described already
        }
        process_.reset();
        const auto& words = region_.channel().exception;
        failure.exception.assign(words.data(), strnlen(words.data(), words.size()));
        failure.trusted = trusted_;
        failure.stage = stage;
        if (workload != nullptr) {
            failure.given = given_rows(workload->given_buffers());
        }
        failure.printed = transcript_.take();
        throw;
    }
}

void check_timed_answers(AnyWorkload& workload, Worker& opponent, Worker& solution) {
    if (!workload.plan().one_right_answer) {
        for (Worker* worker : {&opponent, &solution}) {
            worker->examine(workload, [&] { workload.check(); });
        }
        return;
    }
    const auto answers = workload.answer_buffers().all();
    std::vector<std::span<const std::byte>> expected;
    opponent.examine(workload, [&] {
        for (const RawBuffer* buffer : answers) {
            expected.emplace_back(buffer->bytes());
        }
    });
    solution.examine(workload, [&] {
        for (std::size_t index = 0; index < answers.size(); ++index) {
            if (answers[index]->is_answer()) {
                expect_bytes(*answers[index], expected[index]);
            }
        }
    });
}

}  // namespace perflab
