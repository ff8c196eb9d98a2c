#include "judge/worker.hpp"

#include <algorithm>
#include <cstring>

#include "judge/failure.hpp"
#include "judge/mismatch.hpp"

namespace perflab {

Worker::Worker(const Program& program, bool timed, std::size_t heap_offset)
    : trusted_(program.trusted) {
    Channel& channel = region_.channel();
    channel.threads = lab_cpus().size();
    channel.heap_offset = heap_offset;
    channel.heap_copies = program.build == Build::sanitized;
    channel.unbuffered = !timed;
    process_ = std::make_unique<Process>(program, region_.descriptor(), transcript_);
    in_stage("start", [&] { process_->await_start(); });
}

void Worker::prepare(AnyWorkload& workload, std::size_t size, Placement placement) {
    size_ = size;
    earlier_inputs_.clear();
    latest_inputs_.clear();
    region_.send_setup(workload.given_buffers(), placement);
    region_.show_answers(workload.answer_buffers());
    in_stage("prepare", [&] { run(workload); });
}

Timing Worker::call(AnyWorkload& workload) {
    const BufferSet& given = workload.given_buffers();
    std::ranges::move(latest_inputs_, std::back_inserter(earlier_inputs_));
    latest_inputs_ = history_rows(given);
    region_.send_inputs(given);
    Timing timing;
    in_stage("call", [&] { timing = run(workload); });
    return timing;
}

void Worker::examine(AnyWorkload& workload, const std::function<void()>& check) {
    region_.show_answers(workload.answer_buffers());
    in_stage("call", [&] {
        try {
            check();
        } catch (const Mismatch& mismatch) {
            Failure failure("wrong");
            failure.reason = mismatch.reason;
            failure.mismatch = describe(mismatch, workload.given_buffers(), earlier_inputs_);
            throw failure;
        }
    });
}

Timing Worker::run(AnyWorkload& workload) {
    return process_->run_until_stopped([&] {
        const bool asked = region_.take_request();
        if (asked) {
            workload.serve();
        }
        return asked;
    });
}

void Worker::in_stage(const char* stage, const std::function<void()>& step) {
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
        failure.size = size_;
        failure.printed = transcript_.take();
        throw;
    }
}

}  // namespace perflab
