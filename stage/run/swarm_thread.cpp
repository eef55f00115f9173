#include "stage/run/swarm_thread.h"

#include <algorithm>

#include "stage/control/osc_output.h"

namespace flocksong {
namespace {

using namespace std::chrono_literals;

// With a buffer of 256 and the wait for the next step, this keeps a control of the swarm within 50 ms.
constexpr double kAheadS = 0.016;
// No control reaches a take's birds, and a thread that is late would bend its time.
constexpr double kTakeAheadS = 0.05;

}  // namespace

SwarmThread::SwarmThread(Engine& engine, Links links)
    : feeder_(engine.feeder),
      source_(feeder_.source()),
      player_(engine.player),
      sample_rate_(engine.sample_rate()),
      links_(links) {
  feeder_.on_step = [this](const Observation& observation, const Cue& cue, SampleTime at) {
    note_step(observation, cue, at);
  };
  // The first moments are in the ring before any device can ask for them.
  while (feed()) {
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

bool SwarmThread::feed() {
  step_began_ = std::chrono::steady_clock::now();
  const SampleTime horizon = player_.now() + links_.sound.burst() +
                             samples_in(links_.timeline != nullptr ? kTakeAheadS : kAheadS, sample_rate_);
  if (links_.timeline != nullptr) links_.timeline->steer(horizon);
  return feeder_.feed_one(horizon);
}

void SwarmThread::run(const std::stop_token& stop) {
  try {
    while (!stop.stop_requested() &&
           (source_.next_time().comes() || (links_.timeline != nullptr && links_.timeline->goes_on()))) {
      if (!feed()) std::this_thread::sleep_for(feeder_.resting() ? 100ms : 2ms);
    }
  } catch (const std::exception&) {
    failure_ = std::current_exception();
  }
  ended_ = true;
}

void SwarmThread::note_step(const Observation& observation, const Cue& cue, SampleTime at) {
  if (links_.osc_out != nullptr) {
    for (const std::string& packet : write_osc(cue)) links_.osc_out->send(packet);
  }
  links_.recorder.note_birds(source_, at);
  auto snapshot = links_.keep_snapshots ? std::make_shared<Snapshot>(source_, observation, at) : nullptr;
  const float work_s = std::chrono::duration<float>(std::chrono::steady_clock::now() - step_began_).count();

  const std::scoped_lock lock(mutex_);
  if (snapshot) snapshots_.push_back(std::move(snapshot));
  if (snapshots_.size() > kSnapshotsKept) snapshots_.pop_front();
  framing_ = feeder_.framing();
  source_scale_ = feeder_.source_scale();
  swarm_ = observation.swarm;
  const Flock* largest = observation.largest_flock();
  slices_ = largest != nullptr ? largest->slices : Slices();
  flocks_ = static_cast<int>(
      std::count_if(observation.flocks.begin(), observation.flocks.end(),
                    [](const Flock& flock) { return flock.state == FlockState::established; }));
  const float step_s = std::max(
      kStepS / 4, static_cast<float>(seconds_in(at - std::exchange(last_step_at_, at), sample_rate_)));
  encounters_a_second_ +=
      (static_cast<float>(observation.encounter_count) / step_s - encounters_a_second_) * approach(step_s, 1);
  load_ += (work_s / step_s - load_) * approach(step_s, 0.5F);
}

void SwarmThread::describe(Readout& readout) const {
  const std::scoped_lock lock(mutex_);
  readout.source_scale = source_scale_;
  readout.swarm = swarm_;
  readout.slices = slices_;
  readout.flocks = flocks_;
  readout.encounters_a_second = encounters_a_second_;
  readout.swarm_load = load_;
  readout.last_step_at = last_step_at_;
}

std::vector<std::shared_ptr<const Snapshot>> SwarmThread::snapshots() const {
  const std::scoped_lock lock(mutex_);
  return {snapshots_.begin(), snapshots_.end()};
}

Framing SwarmThread::framing() const {
  const std::scoped_lock lock(mutex_);
  return framing_;
}

std::optional<SampleTime> SwarmThread::end_of(SourceTime length) const {
  return ended_ ? std::optional(feeder_.sample_of(length)) : std::nullopt;
}

}  // namespace flocksong
