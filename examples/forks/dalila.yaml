# Dalila, a fork of CircleMUD:  steelyard -r examples/forks/dalila.yaml --encoding windows-1252 audit world
format: 1
name: dalila
extends: diku
left_out: Dalila's shield blocks, critical wounds and resistances

params:
  damage_cap: 200

bestiary:
  layout:
    mob:
      strings: keywords~ name~ room_line~ description~ _~ _~ _~
      flags: action:flags affect:flags alignment _ _ _ master clan kind=S|E
    limits: null
  left_out:
    special procedure {record.spec}: record.has.spec and record.spec > 0
  fields:
    gold: null # the server rolls its own
