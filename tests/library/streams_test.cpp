#include <chrono>
#include <thread>

#include "library/fixture.h"

namespace host {
namespace {

using Streams = OnEachDevice;
ON_EACH_DEVICE(Streams);

TEST_P(Streams, AnEventOrdersTwoOfThemWithoutBlockingTheHost) {
  const Program program = device().build_source(kernels);
  Buffer value = device().upload(std::array{1u});
  const Buffer copy = device().create_buffer(sizeof(uint32_t));
  Kernel churn = program.kernel("churn").set(0, value).set(1, 0);
  const Kernel duplicate = program.kernel("duplicate").set(0, copy).set(1, value);
  Stream first = device().create_stream(), second = device().create_stream();
  // A driver may compile or load a kernel at its first launch.
  first.launch(churn, one_thread);
  first.launch(duplicate, one_thread);
  first.finish();

  const auto began = std::chrono::steady_clock::now();
  const Event start = first.record();
  first.launch(churn.set(1, 10 * slow_turns), one_thread);
  const Event end = first.record();
  second.wait_for(end);
  second.launch(duplicate, one_thread);
  EXPECT_FALSE(end.done());
  second.finish();
  EXPECT_TRUE(end.done());
  const double seconds = end.seconds_since(start);
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
  EXPECT_GT(seconds, wall.count() / 2);
  EXPECT_LE(seconds, wall.count());
  EXPECT_THAT(copy.read<uint32_t>(), ElementsAre(churned(1, 10 * slow_turns)));
}

TEST_P(Streams, OneDoesNotWaitForAnother) {
  const Program program = device().build_source(kernels);
  Kernel slow = program.kernel("churn").set(0, device().upload(std::array{1u})).set(1, 0);
  const Kernel quick = program.kernel("churn").set(0, device().upload(std::array{1u})).set(1, 1);
  Stream first = device().create_stream(), second = device().create_stream();
  first.launch(slow, one_thread);
  second.launch(quick, one_thread);
  first.finish();
  second.finish();
  if (!device().info().is_gpu && std::thread::hardware_concurrency() < 2) GTEST_SKIP() << "one core";

  first.launch(slow.set(1, 20 * slow_turns), one_thread);
  const Event end = first.record();
  second.launch(quick, one_thread);
  second.finish();
  EXPECT_FALSE(end.done());
}

TEST_P(Streams, TransfersNeedNoEvents) {
  Buffer value = device().create_buffer(sizeof(uint32_t));
  const Kernel churn = device().build_source(kernels).kernel("churn").set(0, value).set(1, slow_turns);
  Stream stream = device().create_stream();
  // The clearing is queued behind this launch, and the stream must wait for it.
  device().launch(churn, one_thread);
  value.clear();
  stream.launch(churn, one_thread);
  EXPECT_THAT(value.read<uint32_t>(), ElementsAre(churned(0, slow_turns)));
  stream.launch(churn, one_thread);
  value.write(std::array{5u});
  stream.launch(churn, one_thread);
  EXPECT_EQ(value.map<uint32_t>(Access::read)[0], churned(5, slow_turns));
}

TEST_P(Streams, ThreadsShareADeviceAndABuffer) {
  const Program program = device().build_source(kernels);
  const Buffer source = device().upload(std::array{3u});
  std::array<uint32_t, 4> results{};
  std::vector<std::jthread> threads;
  threads.reserve(results.size());
  for (uint32_t& result : results)
    threads.emplace_back([&, device = device()]() mutable {
      Stream stream = device.create_stream();
      const Buffer value = device.create_buffer(sizeof(uint32_t));
      stream.launch(program.kernel("duplicate").set(0, value).set(1, source), one_thread);
      for (int i = 0; i < 50; ++i) stream.launch(program.kernel("churn").set(0, value).set(1, 2), one_thread);
      result = value.read<uint32_t>()[0];
    });
  threads.clear();
  EXPECT_THAT(results, testing::Each(churned(3, 100)));
}

}  // namespace
}  // namespace host
