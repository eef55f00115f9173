; Csound's side of the comparison. WORK is 0 for silence, 1 for grains and 2 for drones.
<CsoundSynthesizer>
<CsInstruments>
sr = 48000
ksmps = 64
nchnls = 2
0dbfs = 1

giWave ftgen 0, 0, 4096, 10, 1
giWindow ftgen 0, 0, 4096, 20, 2
giHarmonics ftgen 0, 0, 32, -7, 1, 32, 33
giWeights ftgen 0, 0, 32, -5, 1, 32, 0.03

; 125 grains of 50 ms sound at once, between 200 and 4,000 Hz. grain3 pans a stream, not a grain.
instr Cloud
  aGrains grain3 2100, 0.5, 1900, 0.5, 0.05, 2500, 256, giWave, giWindow, 0, 0, 101 + p4
  aLeft, aRight pan2 aGrains / 200, p4 / 7
  outs aLeft, aRight
endin

instr Voice
  kSway poscil 1, 0.1 + p4 / 80
  aVoice adsynt2 0.01 + kSway / 1000, (55 + 12 * p4) * (1 + kSway / 100), giWave, giHarmonics, giWeights, 32
  aLeft, aRight pan2 aVoice, p4 / 15
  chnmix aLeft, "left"
  chnmix aRight, "right"
endin

instr Room
  aLeft chnget "left"
  aRight chnget "right"
  aWetLeft, aWetRight reverbsc aLeft, aRight, 0.85, 10000
  outs aLeft + aWetLeft / 2, aRight + aWetRight / 2
  chnclear "left", "right"
endin

iCount = 0
while iCount < 8 * $WORK do
  schedule nstrnum("Cloud") + $WORK - 1, 0, $SECONDS, iCount
  iCount += 1
od
if $WORK == 2 then
  schedule "Room", 0, $SECONDS
endif
event_i "e", 0, $SECONDS
</CsInstruments>
<CsScore>
f 0 z
</CsScore>
</CsoundSynthesizer>
