#include "audio/speakers/head.h"

#include <algorithm>
#include <numbers>

namespace flocksong {
namespace {

constexpr double kBinHz = 187.5;
constexpr size_t kBins = 107;        // To 20 kHz.
constexpr double kLeadShare = 0.25;  // Of a filter, before the sound arrives.
// Higher up, three orders cannot follow the phase and the ear does not use it. A fit to the magnitudes alone
// keeps the treble, which a plain one loses (Schörkhuber, Zaunschirm and Höldrich, 2018).
constexpr double kHighestPhaseHz = 2000;
constexpr size_t kDirections = 600;
constexpr double kFullTurn = 2 * std::numbers::pi;

using Gain = Head::Gain;
using Gains = Head::Gains;
using Field = std::array<Gain, kDirections>;

// On a spiral that covers the sphere evenly.
Vec3 direction_at(size_t index) {
  const auto place = static_cast<double>(index);
  return direction_of(static_cast<float>(std::fmod(place * std::numbers::phi, 1)),
                      static_cast<float>(std::asin((2 * place + 1) / kDirections - 1)));
}

const std::array<float, kSphericalHarmonics>& harmonics_of(size_t direction) {
  static const auto all = [] {
    std::vector<std::array<float, kSphericalHarmonics>> rows(kDirections);
    for (size_t index = 0; index < kDirections; ++index) rows[index] = harmonics_at(direction_at(index));
    return rows;
  }();
  return all[direction];
}

Gain gain_at(double hz, const Head::Response& response) {
  if (2 * hz > response.sample_rate) return 0;
  const Gain step = std::polar(1.0, -kFullTurn * hz / response.sample_rate);
  Gain sum = 0;
  for (size_t index = response.samples.size(); index-- > 0;)
    sum = sum * step + double{response.samples[index]};
  return sum * std::polar(1.0, -kFullTurn * hz * response.delay_s);
}

Gains fitted_to(const Field& field) {
  Gains gains{};
  for (size_t index = 0; index < kDirections; ++index) {
    for (size_t k = 0; k < kSphericalHarmonics; ++k)
      gains[k] += field[index] * double{harmonics_of(index)[k] / (power_of_harmonic(k) * kDirections)};
  }
  return gains;
}

Gain heard_from(const std::array<float, kSphericalHarmonics>& direction, const Gains& gains) {
  Gain heard = 0;
  for (size_t k = 0; k < kSphericalHarmonics; ++k) heard += gains[k] * double{direction[k]};
  return heard;
}

// The magnitudes stay, and each direction takes the phase that these gains give it.
void take_phases(const Gains& gains, Field& field) {
  for (size_t index = 0; index < kDirections; ++index)
    field[index] = std::polar(std::abs(field[index]), std::arg(heard_from(harmonics_of(index), gains)));
}

// What all directions share is the measuring speaker and the ear's canal, which the listener has already.
void level(std::array<Gains, kEars>& ears) {
  double power = 0;
  for (const Gains& gains : ears) {
    for (size_t k = 0; k < kSphericalHarmonics; ++k)
      power += std::norm(gains[k]) * power_of_harmonic(k) / kEars;
  }
  if (power == 0) return;
  const Gain shared = std::polar(std::sqrt(power), std::arg(ears[0][0] + ears[1][0]));
  for (Gains& gains : ears) {
    for (Gain& gain : gains) gain /= shared;
  }
}

}  // namespace

Head::Head(const std::function<Response(size_t ear, Vec3 direction)>& measure) : bins_(kBins) {
  // A head is no obstacle to the lowest notes, which no measurement holds.
  bins_[0] = {Gains{1}, Gains{1}};
  for (size_t ear = 0; ear < kEars; ++ear) {
    std::vector<Response> responses(kDirections);
    for (size_t index = 0; index < kDirections; ++index) responses[index] = measure(ear, direction_at(index));
    for (size_t bin = 1; bin < kBins; ++bin) {
      const double hz = kBinHz * static_cast<double>(bin);
      Field field;
      std::ranges::transform(responses, field.begin(),
                             [&](const Response& response) { return gain_at(hz, response); });
      if (hz > kHighestPhaseHz) take_phases(bins_[bin - 1][ear], field);
      bins_[bin][ear] = fitted_to(field);
    }
  }
  for (auto& ears : bins_) level(ears);
}

bool Head::hears() const {
  const double middle = std::abs(bins_[4][0][0]) * std::abs(bins_[4][1][0]);
  return middle > 0 && std::isfinite(middle);
}

std::vector<float> Head::filter(size_t ear, size_t harmonic, int sample_rate) const {
  const double length = sample_rate / kBinHz;
  const double top = std::min<double>(kBins, length / 2);
  std::vector<float> taps(static_cast<size_t>(length));
  for (size_t tap = 0; tap < taps.size(); ++tap) {
    const double share = static_cast<double>(tap) / length;
    double sum = bins_[0][ear][harmonic].real();
    for (size_t bin = 1; static_cast<double>(bin) < top; ++bin) {
      // An edge would ring, in frequency as in time.
      const double edge = std::min((top - static_cast<double>(bin)) / (0.08 * top), 1.0);
      sum += 2 * edge *
             (bins_[bin][ear][harmonic] *
              std::polar(1.0, kFullTurn * static_cast<double>(bin) * (share - kLeadShare)))
                 .real();
    }
    const double window = std::sin(kFullTurn / 4 * std::min({share / 0.05, (1 - share) / 0.1, 1.0}));
    taps[tap] = static_cast<float>(sum * window * window / length);
  }
  return taps;
}

}  // namespace flocksong
