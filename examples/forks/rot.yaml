# ROT, a fork of ROM 2.4:  steelyard -r examples/forks/rot.yaml audit area
format: 1
name: rot
extends: rom
left_out: ROT's stances, its second weapon, and its shields other than sanctuary and the protections

actions:
  swing:
    let:
      # The default stance multiplies a blow before ROM's reductions.
      blow: damped(trunc(1.75 * max(1, rolled + bonus)))

bestiary:
  layout:
    mob:
      flags: act:flags act2:flags affect:flags shd:flags alignment group
    mob_entries:
      D: death_text~
      T: speech~
      C: clan~
  with:
    sanctuary: flag(record.shd, 7)
    protect_from_evil: flag(record.shd, 13)
    protect_from_good: flag(record.shd, 14)
