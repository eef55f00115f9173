// Eight animals circle the stage for five seconds. Their sound goes to standard output as raw stereo floats.
#include <flocksong/instrument.h>

#include <cmath>
#include <cstdio>
#include <vector>

int main() {
  flocksong::Instrument instrument("dusk", 48000, 2);
  instrument.set("reverb.level", "-9");

  std::vector<float> samples(2 * 48000 / 60);
  for (int step = 0; step < 5 * 60; ++step) {
    const double time_s = step / 60.0;
    std::vector<flocksong::Position> positions;
    for (uint32_t id = 0; id < 8; ++id) {
      const double angle = 0.2 * time_s + 0.07 * id;
      positions.push_back({id, static_cast<float>(960 + 800 * std::cos(angle)),
                           static_cast<float>(540 + 400 * std::sin(angle))});
    }
    instrument.feed(time_s, positions);
    instrument.pull(samples);
    std::fwrite(samples.data(), sizeof(float), samples.size(), stdout);
  }
}
