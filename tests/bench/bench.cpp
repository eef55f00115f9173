// The product's own code, at the sizes that docs/performance.md names. compare.py sets it beside the peers.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>
#include <malloc.h>

#include <nanoflann.hpp>

#include "audio/denormals.h"
#include "audio/io/sound_file.h"
#include "core/search/neighbours.h"
#include "core/swarm.h"
#include "core/workers.h"
#include "stage/run/offline/render.h"
#include "stage/run/prepared_run.h"
#include "stage/samples/sample_file.h"
#include "stage/sources/fed_source.h"
#include "stage/takes/take_scout.h"
#include "stage/tracks/track_file_source.h"
#include "tests/support/scratch.h"

namespace flocksong {
namespace {

const auto kString = static_cast<Material>(parameter(parameter_id("grain.material")).parse("string"));
const auto kStrings = static_cast<Timbre>(parameter(parameter_id("drone.timbre")).parse("strings"));
constexpr int kRate = 48000;

// Nanoseconds for each of `count` things that an iteration does.
benchmark::Counter each(double count) {
  return {count * 1e-9, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert};
}

Cue full_cue(FlockId first, int flocks) {
  Cue cue;
  for (int i = 0; i < flocks; ++i) {
    cue.flocks.push_back({first + i,
                          FlockState::established,
                          {.count = 5 + 4 * i,
                           .polarization = 0.95F,
                           .centroid = {110 * i, 500, 0},
                           .diameter = 200,
                           .speed = 80}});
  }
  return cue;
}

template <class Next>
void write_sound(const Path& path, int seconds, Next next) {
  SoundFile file(path, path, SoundFile::Format::float_wav, kRate, 1);
  Block block;
  for (int64_t at = 0; at < int64_t{seconds} * kRate; at += kBlockSize) {
    for (float& sample : block) sample = next();
    file.write({&block, 1});
  }
  file.close();
}

// As the peers' grains do, each lasts 50 ms, so the cost of starting them is counted.
void grains(benchmark::State& state) {
  const FlushDenormals flush;
  const Panner panner(Layout::of(2));
  Grains pool(kRate);
  Random random(1);
  Bus speakers(2);
  SampleTime now;
  double modes = 0;
  while (state.KeepRunning()) {
    for (size_t sounding = pool.sounding(); sounding < 250; ++sounding) {
      pool.schedule({.at = now + SampleTime{static_cast<int64_t>(random.below(kBlockSize))},
                     .hz = random.between(200, 4000),
                     .gain = 0.024F,
                     .hardness = 0.7F,
                     .pan = random.uniform(),
                     .wetness = 1,
                     .seconds = 0.05F,
                     .material = kString});
    }
    Block send{};
    clear(speakers);
    pool.render(now, panner, speakers, send);
    now += kBlockTime;
    modes += static_cast<double>(pool.sounding() * kModes);
  }
  state.counters["ns"] = each(modes / static_cast<double>(state.iterations()) * kBlockSize);
}
BENCHMARK(grains);

// As GrainBuf's are: 50 ms each, from anywhere in a second of noise, between an octave down and an octave up.
void sampled_grains(benchmark::State& state) {
  const FlushDenormals flush;
  const Scratch scratch;
  Random random(1);
  write_sound(scratch.path() / "noise.wav", 1, [&] { return random.between(-0.5F, 0.5F); });
  const SharedSample sample = read_sample((scratch.path() / "noise.wav").string());
  const Panner panner(Layout::of(2));
  SampledGrains pool;
  Bus speakers(2);
  for (SampleTime now; state.KeepRunning(); now += kBlockTime) {
    while (pool.sounding() < 250) {
      pool.schedule({.at = now + SampleTime{static_cast<int64_t>(random.below(kBlockSize))},
                     .sample = sample,
                     .recording = &*sample->recording,
                     .excerpt = {.position = random.between(1000, 40000),
                                 .step = std::exp2(random.between(-1, 1)),
                                 .length = kRate / 20,
                                 .attack = kRate / 40,
                                 .release = kRate / 40},
                     .placement = panner.placement(random.uniform(), 0)});
    }
    Block send{};
    clear(speakers);
    pool.render(now, speakers, send);
  }
  // A grain's first and last blocks are only partly its own.
  state.counters["ns"] = each(250.0 * kBlockSize * (kRate / 20.0) / (kRate / 20.0 + kBlockSize));
}
BENCHMARK(sampled_grains);

// The whole ensemble: voices, shaping, panning, reverb and limiter.
void drones(benchmark::State& state) {
  SoundSettings settings;
  settings.drone = {.timbre = kStrings, .voices = 16, .attack_s = 0.1F, .brightness_hz = 8000};
  Ensemble ensemble({}, built_in_scales()[2].scale, settings);
  ensemble.fade(true, 0);
  const Cue cue = full_cue(1, 16);
  for (SampleTime now; state.KeepRunning(); now += kBlockTime) {
    if (now.samples % 800 < kBlockSize) ensemble.hear(cue, now, settings);
    ensemble.render(now, settings);
  }
  state.counters["ns"] = each(kBlockSize);
}
BENCHMARK(drones);

// Steps of a flown flock, so that each search's guess is really the last step's.
const std::vector<std::vector<Bird>>& flown_frames() {
  static const auto frames = [] {
    const PreparedRun run = prepare({.source = "waves", .sets = {"swarm.count=20000"}});
    std::vector<std::vector<Bird>> kept;
    for (int step = 0; step < 8; ++step) {
      run.source->next();
      kept.emplace_back(run.source->birds().begin(), run.source->birds().end());
      // So that neither search is handed its input already sorted.
      std::sort(kept.back().begin(), kept.back().end(),
                [](const Bird& a, const Bird& b) { return a.id < b.id; });
    }
    return kept;
  }();
  return frames;
}

void nearest_ours(benchmark::State& state) {
  const auto& frames = flown_frames();
  const WorkerLimit limit(1);
  NeighbourIndex index;
  for (size_t frame = 0; state.KeepRunning(); ++frame) {
    index.rebuild(Space::sky, frames[frame % frames.size()]);
    for (uint32_t pack = 0; pack < index.packs().count; ++pack)
      benchmark::DoNotOptimize(nearest(index, pack));
  }
  state.counters["ns"] = each(20000);
}
BENCHMARK(nearest_ours);

struct Cloud {
  std::vector<Vec3> positions;

  size_t kdtree_get_point_count() const { return positions.size(); }
  float kdtree_get_pt(size_t index, size_t axis) const { return (&positions[index].x)[axis]; }
  template <class Bounds>
  bool kdtree_get_bbox(Bounds& /*bounds*/) const {
    return false;
  }
};

template <class Tree>
const auto& tree_order(const Tree& tree) {
  if constexpr (requires { tree.vAcc_; }) {
    return tree.vAcc_;
  } else {
    return tree.vAcc;
  }
}

// Tuned: leaves of 24, a packed cloud, and queries in the tree's own order.
void nearest_nanoflann(benchmark::State& state) {
  std::vector<Cloud> clouds;
  for (const auto& birds : flown_frames()) {
    Cloud& cloud = clouds.emplace_back();
    for (const Bird& bird : birds) cloud.positions.push_back(bird.position);
  }
  for (size_t frame = 0; state.KeepRunning(); ++frame) {
    const Cloud& cloud = clouds[frame % clouds.size()];
    const nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 3> tree(
        3, cloud, {24});
    std::array<uint32_t, 8> found{};
    std::array<float, 8> distances{};
    for (const auto index : tree_order(tree))
      benchmark::DoNotOptimize(tree.knnSearch(&cloud.positions[index].x, 8, found.data(), distances.data()));
  }
  state.counters["ns"] = each(20000);
}
BENCHMARK(nearest_nanoflann);

double heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// Birds, and threads.
void step_of(benchmark::State& state, const char* flight) {
  const double before = heap_bytes();
  const auto birds = static_cast<double>(state.range(0));
  const PreparedRun run =
      prepare({.source = "waves", .sets = {fmt::format("swarm.count={}", birds), flight}});
  const WorkerLimit limit(static_cast<int>(state.range(1)));
  for (int settling = 0; settling < 30; ++settling) run.source->next();
  while (state.KeepRunning()) benchmark::DoNotOptimize(run.source->next());
  state.counters["ns"] = each(birds);
  state.counters["bytes"] = (heap_bytes() - before) / birds;
}
void step(benchmark::State& state) { step_of(state, "sky.flight=steered"); }
void step_banked(benchmark::State& state) { step_of(state, "sky.flight=banked"); }
BENCHMARK(step_banked)->Args({20000, 1})->Iterations(150)->UseRealTime();
BENCHMARK(step)->Args({10000, 1})->Args({20000, 1})->Args({20000, 2})->Iterations(150)->UseRealTime();
BENCHMARK(step_banked)->Args({100000, 2})->Iterations(60)->UseRealTime();
BENCHMARK(step)->Args({100000, 1})->Iterations(60)->UseRealTime();

// 100,000 birds at one point, on a line, in a ball with far stragglers and filling the torus, at the largest
// radii.
void bad_case(benchmark::State& state) {
  const WorkerLimit limit(1);
  FlightSettings settings{.space = state.range(0) == 3 ? Space::torus : Space::sky,
                          .count = kMostBirds,
                          .density_radius_px = 300};
  settings.flocking = {state.range(0) == 3 ? NeighbourRule::radius : NeighbourRule::nearest, 300, 300, 300};
  Random random(1);
  std::vector<Bird> birds;
  for (BirdId id = 0; id < kMostBirds; ++id) {
    const Vec3 blur{random.gaussian(), random.gaussian(), random.gaussian()};
    const std::array<Vec3, 4> positions{Vec3{0}, Vec3{blur.x * 1e4F}, blur * (id % 1000 == 0 ? 1e6F : 500),
                                        blur * 1e3F};
    birds.push_back({wrapped(settings.space, positions[state.range(0)]), {100, 0, 0}, id});
  }
  Swarm swarm(settings.space, birds, 1);
  Observer observer;
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(observer.observe(swarm.index(), settings.flocking, {}, 0));
    swarm.step(settings);
  }
  state.counters["ns"] = each(1);
}
BENCHMARK(bad_case)->DenseRange(0, 3)->Iterations(1);

void render_dusk(benchmark::State& state) {
  const Scratch scratch;
  while (state.KeepRunning())
    render(prepare({}), {.output = scratch.path() / "dusk.wav"}, [](double /*share*/) { return true; });
  state.counters["ns"] = each(60.0 * kRate);
}
BENCHMARK(render_dusk)->Iterations(2);

double thread_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

// New flocks every second keep all 24 voices sounding, and long grains keep their pool full.
void time_callbacks(benchmark::State& state, const std::string& sample, const std::string& speakers = "8",
                    std::vector<std::string> sets = {}) {
  sets.insert(sets.end(), {"drone.voices=16", "drone.release=20", "drone.timbre=strings", "grain.density=300",
                           "grain.decay=4"});
  const PreparedRun run = prepare({.sets = sets, .speakers = speakers});
  Player player(run.setup, {.journal = true, .tape = true});
  for (const SampleRole role : kEachRole)
    player.controls.push(SampleMix{role, nullptr, run.samples->load(sample)});
  player.set_taping(true);
  std::vector<float> samples(size_t{64} * run.setup.sound.layout.channels());
  std::vector<double> seconds;
  Random random(1);
  Meters meters;
  while (state.KeepRunning()) {
    if (player.now().samples % 800 < kBlockSize) {
      Cue cue = full_cue(1 + player.now().samples / kRate * 100, kCueFlocks);
      while (!cue.encounters.full())
        cue.encounters.push_back({0, 1, -random.uniform() / 60, {random.between(0, 1920), 500, 0}, 100});
      cue.encounter_count = kCueEncounters;
      player.moments.push({player.now(), cue});
      player.controls.push(SetParameter{macro_id(2), random.uniform()});
    }
    const double began = thread_seconds();
    player.pull(samples);
    seconds.push_back(thread_seconds() - began);
    player.meters.drain([&](const Meters& latest) { meters = latest; });
    player.journal.drain([](const JournalEntry& /*entry*/) {});
    player.tape.drain([](const Block& /*block*/) {});
  }
  std::sort(seconds.begin(), seconds.end());
  state.counters["share"] = seconds[seconds.size() * 999 / 1000] * kRate / 64;
  state.counters["voices"] = static_cast<double>(meters.voices.size());
  state.counters["grains"] = meters.grains;
}
void callback(benchmark::State& state) { time_callbacks(state, ""); }
BENCHMARK(callback)->Iterations(30000);
void callback_binaural(benchmark::State& state) { time_callbacks(state, "", "binaural"); }
BENCHMARK(callback_binaural)->Iterations(30000);

// To minute 50 of an hour's take, each as a share of the time that it takes to render that far.
void seek(benchmark::State& state) {
  constexpr double kToS = 3000;
  const Scratch scratch;
  const Request request{.source = scratch.path() / "hour.jsonl"};
  const auto rendered = [&](const Request& what, const RenderJob& job) {
    render(prepare(what), job, [](double /*share*/) { return true; });
  };
  const auto seconds_of = [](const auto& work) {
    const double began = thread_seconds();
    work();
    return thread_seconds() - began;
  };
  rendered({}, {.output = scratch.path() / "a.wav", .take = request.source, .seconds = 1, .start_s = 3599});
  while (state.KeepRunning()) {
    const double whole_s = seconds_of(
        [&] { rendered(request, {.output = scratch.path() / "a.wav", .seconds = 1, .start_s = kToS}); });
    state.counters["cold"] = seconds_of([&] {
                               const PreparedRun run = prepare(request);
                               Engine engine = run.engine();
                               while (engine.now_s() < kToS) engine.skip_block(samples_in(kToS, kRate));
                             }) /
                             whole_s;
    const PreparedRun run = prepare(request);
    TakeScout scout(*run.take, run.setup, *run.samples);
    while (scout.explore([] { return false; })) {
    }
    state.counters["warm"] = seconds_of([&] { scout.reach(kToS, {}, [] { return false; }); }) / whole_s;
    state.counters["ns"] = 1e9 * whole_s;
  }
}
BENCHMARK(seek)->Iterations(1);

// A sustained tone, so that every slice is long, and at a higher rate than the built-in ones, which costs
// more.
void time_sampled(benchmark::State& state, const std::string& speakers,
                  const std::vector<std::string>& sets) {
  const Scratch scratch;
  const Path path = scratch.path() / "tone.wav";
  write_sound(path, 60, [at = 0]() mutable { return static_cast<float>(at++ % 232) / 232 - 0.5F; });
  time_callbacks(state, path, speakers, sets);
}
void callback_sampled(benchmark::State& state) { time_sampled(state, "8", {}); }
// Each voice and grain is synthesized as well as sampled, through every effect, and on headphones.
void callback_everything(benchmark::State& state) {
  time_sampled(state, "binaural",
               {"drone.sample_blend=0.5", "grain.sample_blend=0.5", "drone.slices=1", "wings.tone=0.5",
                "echo.level=-6", "drive.amount=0.5", "filter.high_cut=8000", "filter.low_cut=60"});
}
BENCHMARK(callback_everything)->Iterations(30000);
BENCHMARK(callback_sampled)->Iterations(30000);

// Animals, frames, and the form: long, wide, or a file an animal.
void load_tracks(benchmark::State& state) {
  const Scratch scratch;
  const int64_t animals = state.range(0);
  const int64_t form = state.range(2);
  Random random(1);
  const auto place = [&] {
    return fmt::format(",{:.3f},{:.3f}", random.between(0, 900), random.between(0, 900));
  };
  for (int64_t number = 0; number < (form == 2 ? animals : 1); ++number) {
    std::ofstream file(scratch.path() / fmt::format("{}.csv", number));
    file << (form == 0 ? "frame,id" : "frame");
    for (int64_t id = 0; id < (form == 1 ? animals : 1); ++id)
      file << (form == 1 ? fmt::format(",x{0},y{0}", id) : ",x,y");
    for (int64_t frame = 0; frame < state.range(1); ++frame) {
      if (form > 0) file << "\n" << frame;
      for (int64_t id = 0; id < (form == 2 ? 1 : animals); ++id)
        file << (form == 0 ? fmt::format("\n{},{}", frame, id) : "") << place();
    }
  }
  while (state.KeepRunning()) {
    const double before = heap_bytes();
    const TrackFileSource source(read_tracks({&scratch.path(), 1}, {.fps = 25}), {}, false, {}, 1);
    state.counters["bytes"] = heap_bytes() - before;
  }
  state.counters["ns"] = each(1);
}
BENCHMARK(load_tracks)
    ->ArgsProduct({{100}, {10000, 100000}, {0}})
    ->ArgsProduct({{1000, 10000}, {300}, {1, 2}})
    ->Iterations(1);

// 100,000 tracked animals in a flock, at one point, on a line at their usual spacing, and on one of 1,000 px.
void tracked_step(benchmark::State& state) {
  const WorkerLimit limit(1);
  Random random(1);
  std::vector<Bird> birds;
  for (BirdId id = 0; id < kMostBirds; ++id) {
    const std::array<Vec3, 4> positions{Vec3{random.uniform(), random.uniform(), 0} * 9000.0F, Vec3{0},
                                        Vec3{29 * id, 0, 0}, Vec3{0, 0.01 * id, 0}};
    birds.push_back({.position = positions[state.range(0)], .id = id});
  }
  FedSource source({}, 1);
  for (double time_s = 0; state.KeepRunning(); time_s += kStepS) {
    source.hold(time_s, birds);
    while (source.next_time().comes()) source.next();
  }
  state.counters["ns"] = each(1);
}
BENCHMARK(tracked_step)->DenseRange(0, 3)->Iterations(4);

}  // namespace
}  // namespace flocksong

// With --no-avx512 it runs as on most laptops. Highway 1.0 forgets DisableTargets when it is next asked what
// there is.
int main(int count, char** words) {
  benchmark::Initialize(&count, words);
  if (count > 1 && words[1] == std::string_view("--no-avx512"))
    hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~int64_t{HWY_AVX2 - 1});
  benchmark::RunSpecifiedBenchmarks();
}
