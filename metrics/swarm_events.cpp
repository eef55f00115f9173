#include "metrics/swarm_events.h"

#include <algorithm>
#include <bit>
#include <mutex>
#include <tuple>
#include <utility>

#include "core/neighbours.h"
#include "core/workers.h"

namespace flocksong {

void SwarmEvents::part(const Bird& bird, Space space, float apart_px) {
  Partners& partners = partners_[bird.id];
  const uint32_t before = before_[bird.id].step == step_ - 1 ? partners.count : 0;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < before; ++i) {
    const Sighting& other = now_[partners.ids[i]];
    const bool close = other.step == step_ && distance_squared(space, bird.position, other.position) <= apart_px * apart_px;
    partners.ids[kept] = partners.ids[i];
    kept += close ? 1 : 0;
  }
  partners.count = kept;
}

void SwarmEvents::meet(const Bird& bird, const Bird& other, Space space, float radius_px, Findings& findings) {
  Partners& partners = partners_[bird.id];
  const auto known = std::span(partners.ids).first(partners.count);
  if (std::find(known.begin(), known.end(), other.id) != known.end()) return;
  if (partners.count == kMostClosePairs) {
    findings.saturated = true;
    return;
  }
  partners.ids[partners.count++] = other.id;

  // A pair that was already close, or of which one has just appeared, did not enter.
  const Sighting& was = before_[bird.id];
  const Sighting& other_was = before_[other.id];
  if (was.step != step_ - 1 || other_was.step != step_ - 1) return;
  const Vec3 apart = offset(space, was.position, other_was.position);
  if (squared(apart) <= radius_px * radius_px) return;

  // Both are taken to fly straight within the step; `share` is where their distance equals the radius.
  const Vec3 moved = offset(space, was.position, bird.position);
  const glm::dvec3 start = apart;
  const glm::dvec3 closing = glm::dvec3(offset(space, bird.position, other.position)) - start;
  const double a = std::max(glm::dot(closing, closing), 1e-12);
  const double b = glm::dot(start, closing);
  const double root = std::sqrt(std::max(0.0, b * b - a * (glm::dot(start, start) - double{radius_px} * radius_px)));
  const double share = std::clamp((-b - root) / a, 0.0, 1.0);
  const Vec3 place = was.position + moved * static_cast<float>(share) + Vec3((start + closing * share) * 0.5);
  findings.encounters.push_back({bird.id, other.id, time_s_ - (1 - share) * elapsed_s_, wrapped(space, place),
                                 static_cast<float>(root / radius_px / elapsed_s_)});
}

void SwarmEvents::search_pack(const NeighbourIndex& index, uint32_t pack, float radius_px, Findings& findings) {
  constexpr size_t kBatch = 128;
  const auto birds = index.birds();
  const auto own = birds.subspan(size_t{pack} * kPackSize, index.birds_in(pack));
  PerBird<uint32_t> close{};
  uint32_t listening = (1U << own.size()) - 1;
  // In batches, so that birds piled on one spot give up early.
  for (auto others = birds_near(index, pack, radius_px); !others.empty() && listening != 0;) {
    const auto batch = others.first(std::min(kBatch, others.size()));
    others = others.subspan(batch.size());
    std::array<uint16_t, kBatch> bits;
    contacts(index, pack, radius_px, batch, bits.data());
    // Listed first and without branches: which birds touch is too random for the CPU to predict.
    std::array<uint8_t, kBatch> touching;
    size_t count = 0;
    for (size_t i = 0; i < batch.size(); ++i) {
      const uint32_t self = batch[i] / kPackSize == pack ? 1U << batch[i] % kPackSize : 0;
      bits[i] &= ~self;
      touching[count] = static_cast<uint8_t>(i);
      count += bits[i] != 0 ? 1 : 0;
    }
    for (const size_t i : std::span(touching).first(count)) {
      const Bird& other = birds[batch[i]];
      for (uint32_t left = bits[i] & listening; left != 0; left &= left - 1) {
        const int lane = std::countr_zero(left);
        if (++close[lane] > kMostClosePairs) {
          listening &= ~(1U << lane);
          findings.saturated = true;
        } else if (own[lane].id < other.id) {
          meet(own[lane], other, index.space(), radius_px, findings);
        }
      }
    }
  }
}

void SwarmEvents::find(const NeighbourIndex& index, float radius_px, float margin_px, Observation& observation) {
  ++step_;
  elapsed_s_ = std::max(observation.time_s - std::exchange(time_s_, observation.time_s), 1e-9);
  std::swap(now_, before_);
  for (const Bird& bird : index.birds()) {
    if (bird.id >= now_.size()) now_.resize(bird.id + 1);
    now_[bird.id] = {bird.position, step_};
  }
  const size_t ids = std::max(now_.size(), before_.size());
  now_.resize(ids);
  before_.resize(ids);
  partners_.resize(ids);

  auto& encounters = observation.encounters;
  encounters.clear();
  observation.saturated = false;
  std::mutex mutex;
  share_out(index.size(), index.packs().count, [&](size_t begin, size_t end) {
    Findings findings;
    for (auto pack = static_cast<uint32_t>(begin); pack < end; ++pack) {
      for (const Bird& bird : index.birds().subspan(size_t{pack} * kPackSize, index.birds_in(pack))) {
        part(bird, index.space(), radius_px + margin_px);
      }
      search_pack(index, pack, radius_px, findings);
    }
    const std::scoped_lock lock(mutex);
    encounters.insert(encounters.end(), findings.encounters.begin(), findings.encounters.end());
    observation.saturated |= findings.saturated;
  });
  // This also removes the order in which threads finished.
  std::sort(encounters.begin(), encounters.end(), [](const Encounter& a, const Encounter& b) {
    return std::tie(a.time_s, a.first, a.second) < std::tie(b.time_s, b.first, b.second);
  });
  observation.encounter_count = static_cast<int>(encounters.size());
}

}  // namespace flocksong
