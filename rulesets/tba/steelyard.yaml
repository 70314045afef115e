# tbaMUD keeps CircleMUD's melee, and stats its mobs by formulas in place of a chart.
#
#   steelyard -r tba table mob
format: 1
name: tba
doc: The diku ruleset with tbaMUD's formulas for mobs.
extends: diku

params:
  gold_per_level: {value: 10, min: 0, max: 100, doc: A mob's gold for each of its levels.}
  gold_rate: null
  gold_per_thac0: null
  gold_per_ac: null

tables:
  chart: null

functions:
  rank(level): clamp(level, 1, 34)

creatures:
  mob:
    levels: 1..34
    stats:
      hp: (rank(level) / 5)d(rank(level) / 5) + 10 * rank(level)
      exp: 100 * rank(level) ^ 2
      thac0: 20 - trunc(rank(level) / 3)
      ac: trunc((100 - 6 * rank(level)) / 10)
      gold: gold_per_level * rank(level)
    rolls:
      damage: (max(1, rank(level) / 6))d(max(2, rank(level) / 6)) + trunc(rank(level) / 6)
    locked:
      gold: it follows from the mob's level by the admin's rule; change the level, or gold_per_level

bestiary:
  # The mob editor writes these very dice, so any others are a builder's own.
  fields:
    hp: {compare: dice, min: null, max: null}
    damage: {compare: dice}
    exp: {compare: none}

goals:
  warrior_is_even: null
  warrior_prevails:
    doc: These mobs are far gentler than the chart's.
    levels: 1..30
    fight: warrior vs mob
    expect:
      win: 90%..
