# ROM 2.4: its builder's chart, the four roles, and its melee between mobs.
#
#   steelyard -r rom audit area
#   steelyard -r rom fight mob@20+warrior+parry vs mob@24
#
# The server works in whole numbers, so its divisions are written trunc(a / b).
format: 1
name: rom
doc: ROM 2.4's mob chart, roles and melee.

params:
  chart_tolerance: {value: 1, min: 0, max: 5, step: 1, doc: How many rows of the chart a mob's stat may be off by.}

kinds:
  blow: [pierce, bash, slash]
  size: [tiny, small, medium, large, huge, giant]
  race: [bat, bear, cat, centipede, dog, doll, dragon, fido, fox, rabbit, song_bird, troll, wolf, wyvern]

tables:
  chart:
    doc: The builder's standard. Damage is dice plus damroll.
    file: chart.csv
    key: level
  strength:
    key: str
    between: step
    beyond: clamp
    csv: |
      str,to_hit,damage
      3,-3,-1
      4,-2,-1
      6,-1,0
      8,0,0
      14,0,1
      15,1,1
      16,1,2
      17,2,3
      19,3,4
      20,3,5
      21,4,6
      23,5,7
      24,5,8
      25,6,9
  dexterity:
    doc: Defence is in tenths of a point of AC.
    key: dex
    between: step
    beyond: clamp
    csv: |
      dex,defence
      3,40
      4,30
      5,20
      6,10
      7,0
      15,-10
      16,-15
      17,-20
      18,-30
      19,-40
      20,-50
      21,-60
      22,-75
      23,-90
      24,-105
      25,-120

functions:
  # A role may read past the chart's ends, but a level may not.
  shifted(level, rows): if(level < 1 or level > 60, level, clamp(level + rows, 1, 60))
  # What lies past a bound counts only a part.
  damped_above(x, bound, part): if(x > bound, bound + trunc((x - bound) / part), x)
  damped_below(x, bound, part): if(x < bound, bound + trunc((x - bound) / part), x)
  # The server asks whether a roll of 1 to 100 is under the number.
  under(percent): clamp(percent - 1, 0, 100) / 100
  skill(percent): clamp(percent, 0, 100)
  # A flag word's bit, counted from 0: A is 0, B is 1, and so on.
  flag(word, bit): mod(floor(word / 2 ^ bit), 2)
  # The share of a blow that gets through. A flag for one kind of blow overrides that for all weapons.
  share(immune, resists, vulnerable, otherwise): if(immune, 0, if(resists, 2 / 3, if(vulnerable, 3 / 2, otherwise)))
  share_by(bit, immune, resist, vulnerable, born_resistant, born_vulnerable): >-
    share(flag(immune, bit), flag(resist, bit) or born_resistant, flag(vulnerable, bit) or born_vulnerable,
    share(flag(immune, 3), flag(resist, 3), flag(vulnerable, 3), 1))
  taken(blow, share): if(share < 1, ceil(blow * share), floor(blow * share))
  born_nimble(race): race == bat or race == cat or race == fox or race == rabbit or race == song_bird or race == wolf or race == wyvern
  bulk(size): if(size == tiny, -2, if(size == small, -1, if(size == large, 1, if(size == huge, 2, if(size == giant, 3, 0)))))

creatures:
  mob:
    doc: The standard mob of a level. Roles and flags are traits, as in mob@20+warrior+fast.
    levels: 1..60
    stats:
      warrior: false
      thief: false
      cleric: false
      mage: false
      fast: false
      haste: false
      parry: false
      dodge: false
      sanctuary: false
      armed: false
      size: medium

      # Each role reads the chart some rows up or down.
      hp_row: shifted(level, warrior - thief - mage)
      ac_row: shifted(level, -thief - mage)
      damage_row: shifted(level, -thief - 2 * cleric - 3 * mage)
      hp: chart.hp[hp_row]
      ac: chart.ac[ac_row]
      damroll: chart.damroll[damage_row]
      hitroll: 0
      share: 1

      str: min(25, 11 + trunc(level / 4)) + 3 * warrior + cleric - mage + bulk(size)
      dex: >-
        min(25, 11 + trunc(level / 4)) + 3 * thief - cleric + mage + 2 * fast
        + haste * (1 + (level >= 18) + (level >= 25) + (level >= 32))
      weapon_skill: 20 + skill(40 + trunc(if(armed, 2.5, 2) * level))
      raw_thac0: 20 + trunc(level * (if(warrior, -10, if(thief, -4, if(cleric, 2, if(mage, 6, -4)))) - 20) / 32)
      thac0: >-
        damped_below(damped_below(raw_thac0, 0, 2), -5, 2)
        - trunc((hitroll + strength.to_hit[str]) * weapon_skill / 100) + trunc(5 * (100 - weapon_skill) / 100)
    rolls:
      dice: chart.dice[damage_row]
      actions_per_turn: >-
        1 + (fast or haste)
        + chance((warrior or thief) * under(trunc(skill(10 + 3 * level) / 2)))
        + chance(warrior * under(trunc(skill(4 * level - 40) / 4)))
    actions: [swing]

actions:
  swing:
    let:
      kind: pick(1 -> pierce, 1 -> bash, 1 -> slash)
      armour: damped_below(trunc((10 * target.ac[kind] + dexterity.defence[target.dex]) / 10), -15, 5)
      # Even a mob without the skill parries and dodges an attacker of a lower level.
      edge: target.level - self.level
      parries: under(edge + trunc(target.parry * skill(2 * target.level) / if(target.armed, 2, 4)))
      dodges: under(edge + trunc(target.dodge * skill(2 * target.level) / 2))
      hit: chance((20 - clamp(self.thac0 - armour, 1, 19)) / 20 * (1 - parries) * (1 - dodges))
      rolled: if(self.armed, trunc(trunc(self.dice * self.weapon_skill / 100) * 11 / 10), self.dice)
      bonus: trunc((self.damroll + strength.damage[self.str]) * min(100, self.weapon_skill) / 100)
      blow: damped_above(damped_above(clamp(rolled + bonus, 1, 1200), 35, 2), 80, 2)
    damage: if(hit, taken(if(target.sanctuary and blow > 1, trunc(blow / 2), blow), target.share[kind]), 0)

traits:
  warrior: {set: {warrior: true}}
  thief: {set: {thief: true}}
  cleric: {set: {cleric: true}}
  mage: {set: {mage: true}}
  fast: {set: {fast: true}}
  haste: {set: {haste: true}}
  parry: {set: {parry: true}}
  dodge: {set: {dodge: true}}
  sanctuary: {set: {sanctuary: true}}
  immune:
    doc: No weapon hurts it, as with most shopkeepers.
    set: {share: 0}

# What the fields of #MOBILES mean.
bestiary:
  like: mob
  level: record.level
  stats:
    hp: record.hp
    ac:
      default: record.ac_exotic
      pierce: record.ac_pierce
      bash: record.ac_bash
      slash: record.ac_slash
    hitroll: record.hitroll
    damroll: record.damage_bonus
    armed: record.has.weapon
    size: record.size
    share:
      bash: >-
        share_by(4, record.immune, record.resist, record.vulnerable,
        (record.race == bear or record.race == doll or record.race == dragon or record.race == troll) and not flag(record.resist_removed, 4),
        record.race == centipede and not flag(record.vulnerable_removed, 4))
      pierce: >-
        share_by(5, record.immune, record.resist, record.vulnerable,
        record.race == centipede and not flag(record.resist_removed, 5), record.race == dragon and not flag(record.vulnerable_removed, 5))
      slash: >-
        share_by(6, record.immune, record.resist, record.vulnerable, false, record.race == doll and not flag(record.vulnerable_removed, 6))
  rolls:
    dice: if(record.has.weapon, record.weapon, record.damage_dice)
  with:
    warrior: flag(record.act, 19)
    thief: flag(record.act, 18)
    cleric: flag(record.act, 16)
    mage: flag(record.act, 17)
    fast: flag(record.offence, 7) or (born_nimble(record.race) or record.race == dog) and not flag(record.offence_removed, 7)
    dodge: flag(record.offence, 5) or (born_nimble(record.race) or record.race == fido) and not flag(record.offence_removed, 5)
    parry: flag(record.offence, 10)
    haste: flag(record.affect, 21)
    sanctuary: flag(record.affect, 7)
    immune: flag(record.immune, 3) and mod(floor(record.resist / 16), 8) + mod(floor(record.vulnerable / 16), 8) == 0
  defaults:
    hitroll: 0
    offence_removed: 0
    resist_removed: 0
    vulnerable_removed: 0

  # A warrior is held to the standard warrior, and so on.
  roles: [warrior, thief, cleric, mage]
  fields:
    hp:
      standard: hp
      min: chart.hp[shifted(hp_row, -chart_tolerance)]
      max: chart.hp[shifted(hp_row, chart_tolerance)]
      offset: multiply
    damage:
      standard: dice + damroll
      min: chart.dice[shifted(damage_row, -chart_tolerance)] + chart.damroll[shifted(damage_row, -chart_tolerance)]
      max: chart.dice[shifted(damage_row, chart_tolerance)] + chart.damroll[shifted(damage_row, chart_tolerance)]
      offset: multiply
    ac_pierce:
      standard: ac
      min: chart.ac[shifted(ac_row, chart_tolerance)]
      max: chart.ac[shifted(ac_row, -chart_tolerance)]
    ac_bash:
      standard: ac
      min: chart.ac[shifted(ac_row, chart_tolerance)]
      max: chart.ac[shifted(ac_row, -chart_tolerance)]
    ac_slash:
      standard: ac
      min: chart.ac[shifted(ac_row, chart_tolerance)]
      max: chart.ac[shifted(ac_row, -chart_tolerance)]
    ac_exotic:
      standard: 10 + trunc((ac - 10) / if(mage, 2, if(thief or cleric, 3, 4)))
      compare: none
  tolerance: max(3, level / 4)
  unpriced:
    a special function: record.has.special
    combat skills such as bash and kick: >-
      flag(record.offence, 1) or flag(record.offence, 2) or flag(record.offence, 3) or flag(record.offence, 4)
      or flag(record.offence, 8) or flag(record.offence, 9) or flag(record.offence, 13)
    mob programs: record.triggers

goals:
  levels_tell:
    doc: Ours. A mob three levels up is a clear favourite, all along the chart.
    levels: 1..57:4
    fight: mob@(level + 3) vs mob
    ties: random
    expect:
      win: 95%..
  warriors_outfight_mages:
    doc: Ours. A mage pays for its spells in melee.
    levels: 1..60:4
    fight: mob+warrior vs mob+mage
    ties: random
    expect:
      win: 75%..
