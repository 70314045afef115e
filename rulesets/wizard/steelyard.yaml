# Soft caps, after the stat rebalance that Wizard101's designers described in 2020.
# Every stat passes through limit(x, a) = x / (x + a), where `a` is a constant or the opponent's
# stat, so more gear always helps and none of it reaches 100%.
#
# Each number is marked with its origin:
#   Published  from the designers, or needed to reproduce their figures
#   Community  from players' calculators and guides
#   Ours       chosen for this ruleset, where nothing is published
format: 1
name: wizard
doc: Seven schools from level 1 to 160, with soft-capped stats, pips and a shadow gauge.
ties: random
left_out: [decks and cards, off-school spells]

params:
  # Switches, which the modes set.
  pvp: {value: 0, min: 0, max: 1, step: 1, doc: Whether the pvp_ params are used in place of the others.}
  team: {value: 0, min: 0, max: 1, step: 1, doc: Whether this is team play.}
  human: {value: 0, min: 0, max: 1, step: 1, doc: Whether the opponents are human.}
  legacy: {value: 0, min: 0, max: 1, step: 1, doc: Whether damage and resist are plain percentages with hard caps.}
  knee: {value: 0, min: 0, max: 1, step: 1, doc: Whether damage and resist are percentages that bend at a knee.}

  # Crit and block.
  crit_weight: {value: 3, min: 1, max: 20, doc: Published. How far Crit outweighs Block in both chances.}
  multiplier_weight: {value: 3, min: 1, max: 20, doc: Published. How far Block outweighs Crit in the multiplier.}
  crit_level: {value: 100, min: 1, max: 250, step: 1, doc: Community. The level at which crit and block reach full strength.}
  crit_cap: {value: 95%, min: 0, max: 100%, step: 1%, doc: Community. The highest chance to crit.}
  pvp_crit_weight: {value: 12, min: 1, max: 20, doc: Community. crit_weight in PvP.}
  pvp_multiplier_weight: {value: 5, min: 1, max: 20, doc: Community. multiplier_weight in PvP.}
  pvp_crit_level: {value: 185, min: 1, max: 250, step: 1, doc: Community. crit_level in PvP.}

  # Damage, resist and pierce, in percentage points.
  damage_limit: {value: 800, min: 100, max: 2000, step: 10, doc: Ours. The bonus that Damage closes in on.}
  damage_half: {value: 600, min: 50, max: 2000, step: 10, doc: Ours. The Damage that gives half of that against no Resist.}
  damage_drag: {value: 1.5, min: 0, max: 10, step: 0.1, doc: Ours. What each point of the defender's Resist adds to damage_half.}
  resist_half: {value: 0.35, min: 0.05, max: 2, step: 0.01, doc: "Ours. The unpierced Resist that stops half, as a share of 100 + the attacker's Damage."}
  pierce_weight: {value: 3.5, min: 0.5, max: 20, step: 0.1, doc: Ours. How far Pierce outweighs Resist. At 1 equal Pierce takes away half.}
  pvp_damage_limit: {value: 500, min: 100, max: 2000, step: 10, doc: Ours. damage_limit in PvP.}
  pvp_damage_half: {value: 250, min: 50, max: 2000, step: 10, doc: Ours. damage_half in PvP.}
  pvp_resist_half: {value: 0.5, min: 0.05, max: 2, step: 0.01, doc: Ours. resist_half in PvP.}
  damage_cap: {value: 200, min: 50, max: 500, step: 5, doc: Ours. The hard cap on Damage in mode legacy.}
  resist_cap: {value: 100, min: 10, max: 100, step: 5, doc: Ours. The hard cap on Resist in mode legacy.}
  damage_knee_limit: {value: 200, min: 100, max: 500, doc: Community. M of the knee for Damage.}
  damage_knee_k0: {value: 190, min: 50, max: 499, doc: Community. k0 of the knee for Damage; below M.}
  damage_knee_n0: {value: -40, min: -100, max: 0, doc: Community. n0 of the knee for Damage.}
  resist_knee_limit: {value: 125, min: 50, max: 300, doc: Community. M of the knee for Resist.}
  resist_knee_k0: {value: 120, min: 25, max: 299, doc: Community. k0 of the knee for Resist; below M.}
  resist_knee_n0: {value: -20, min: -100, max: 0, doc: Community. n0 of the knee for Resist.}

  # Accuracy and pips: the rating that closes half the gap to 100%.
  accuracy_half: {value: 30, min: 1, max: 200, step: 1, doc: Ours. The Accuracy that halves fizzles.}
  pip_half: {value: 20, min: 1, max: 200, step: 1, doc: Ours. The Pip Chance that halves plain pips.}
  conversion_half: {value: 200, min: 10, max: 1000, step: 10, doc: Ours. The Pip Conversion that keeps a spare half one time in two.}

  # The shadow gauge.
  shadow_threshold: {value: 3.8, min: 1, max: 10, step: 0.1, doc: Community. A full gauge as a multiple of the opponent's rating.}
  shadow_low: {value: 0.5, min: 0, max: 1, step: 0.05, doc: Community. The least that a round adds as a share of the rating.}
  pvp_shadow_threshold: {value: 5, min: 1, max: 10, step: 0.1, doc: Community. shadow_threshold in PvP.}
  pvp_shadow_low: {value: 0.75, min: 0, max: 1, step: 0.05, doc: Community. shadow_low in PvP.}
  shadow_worth: {value: 3.6, min: 0, max: 10, step: 0.1, doc: Community. What a shadow pip is worth in pips.}
  shadow_level: {value: 100, min: 1, max: 160, step: 1, doc: Ours. The level at which the gauge starts to fill.}
  solo_pace: {value: 1, min: 0.25, max: 2, step: 0.05, doc: Ours. The gauge's pace in solo play.}
  team_pace: {value: 0.8, min: 0.25, max: 2, step: 0.05, doc: Ours. The gauge's pace in team play.}
  ai_pace: {value: 1, min: 0.25, max: 2, step: 0.05, doc: Ours. The gauge's pace against AI.}
  human_pace: {value: 0.9, min: 0.25, max: 2, step: 0.05, doc: Ours. The gauge's pace against humans.}

# Take one of each pair: --mode pvp,team,human,knee.
modes:
  pve: {pvp: 0, doc: Against mobs. This is the default.}
  pvp: {pvp: 1, doc: "Against wizards, with constants of its own."}
  solo: {team: 0, doc: One a side. This is the default.}
  team: {team: 1, doc: Several a side. Shadow pips come more slowly.}
  ai: {human: 0, doc: The opponents are played by the game. This is the default.}
  human: {human: 1, doc: The opponents are people. Shadow pips come more slowly.}
  legacy: {legacy: 1, knee: 0, doc: Damage and resist are plain percentages with hard caps.}
  knee: {knee: 1, legacy: 0, doc: Damage and resist bend at the knee that shipped in 2021.}

kinds:
  school: [storm, fire, myth, death, balance, life, ice]

tables:
  schools:
    doc: Community. The columns from gear_health on are the sums of one level-160 set of gear.
    file: schools.csv
  foes:
    doc: Ours, but for the level-160 boss's health, which is the median of the community's figures.
    file: foes.csv
    key: level
    between: linear
    beyond: extend
  spells:
    doc: Ours.
    file: spells.csv

functions:
  either(in_pve, in_pvp): if(pvp, in_pvp, in_pve)

  # Published. The level is the attacker's for crit, and the defender's for block.
  crit_chance(crit, block, level): min(crit_cap, maturity(level) * limit(weighted(crit), block))
  block_chance(crit, block, level): maturity(level) * limit(block, weighted(crit))
  crit_multiplier(crit, block): 1 + limit(crit, either(multiplier_weight, pvp_multiplier_weight) * block)
  weighted(crit): either(crit_weight, pvp_crit_weight) * crit
  maturity(level): min(1, level / either(crit_level, pvp_crit_level))

  # What a spell's damage is multiplied by, before and after the crit. Negative resist is a boost that pierce leaves alone.
  damage_multiplier(damage, resist): 1 + if(legacy, min(damage, damage_cap), if(knee, damage_knee(damage), soft_damage(damage, resist))) / 100
  resist_multiplier(resist, pierce, damage): if(resist < 0, 1 - resist / 100, 1 - resisted(resist, pierce, damage))
  resisted(resist, pierce, damage): if(legacy or knee, plain_resist(resist, pierce), soft_resist(resist, pierce, damage))
  plain_resist(resist, pierce): clamp(if(legacy, min(resist, resist_cap), resist_knee(resist)) - pierce, 0, 100) / 100

  # Ours. Each side's stat is set against the other's.
  soft_damage(damage, resist): either(damage_limit, pvp_damage_limit) * limit(damage, either(damage_half, pvp_damage_half) + damage_drag * max(0, resist))
  soft_resist(resist, pierce, damage): limit(unpierced(resist, pierce), either(resist_half, pvp_resist_half) * (100 + max(0, damage)))
  unpierced(resist, pierce): resist * limit(resist, pierce_weight * max(0, pierce)) - min(0, pierce) # never all gone, so more Pierce always helps

  # What a spell does on average, for each point of its base, between wizards of level 160.
  mean_spell(damage, pierce, crit, resist, block): damage_multiplier(damage, resist) * resist_multiplier(resist, pierce, damage) * mean_crit(crit, block)
  mean_crit(crit, block): 1 + crit_chance(crit, block, 160) * (1 - block_chance(crit, block, 160)) * (crit_multiplier(crit, block) - 1)

  # Community. Straight up to k0 + n0, and then ever closer to m.
  bend(x, m, k0, n0): if(x <= k0 + n0, x, m - (m - k0 - n0) * exp(-ln(m / (m - k0)) / k0 * (x - k0 - n0)))
  damage_knee(damage): bend(damage, damage_knee_limit, damage_knee_k0, damage_knee_n0)
  resist_knee(resist): bend(resist, resist_knee_limit, resist_knee_k0, resist_knee_n0)

  # Ours, but for base_pip_chance, which is the community's.
  cast_chance(base, accuracy): base + (1 - base) * limit(accuracy, accuracy_half)
  base_pip_chance(level): if(level < 10, 0, min(40%, 10% + 0.75% * (level - 10)))
  power_pip_chance(level, rating): base_pip_chance(level) + (1 - base_pip_chance(level)) * limit(rating, pip_half)
  conversion_chance(rating): limit(rating, conversion_half)

  shadow_gain(rating): rating * shadow_pace() * uniform(either(shadow_low, pvp_shadow_low), 1)
  shadow_full(rating): rating * either(shadow_threshold, pvp_shadow_threshold)
  shadow_pace(): if(team, team_pace, solo_pace) * if(human, human_pace, ai_pace)
  uniform(low, high): low + (high - low) * (d100 - 0.5) / 100

  # Ours. Nothing is published between levels 1 and 160, so gear grows in a straight line from none.
  gear(level): (level - 1) / 159

creatures:
  duellist:
    abstract: true
    levels: 1..160
    stats:
      # Ours.
      accuracy: 30 * gear(level)
      pip_chance: 50 * gear(level)
      pip_conversion: 300 * gear(level)
      shadow_rating: level
      outgoing: 1 # blades and weaknesses multiply this
    resources:
      pips: {start: 0}
      power_pips: {start: 0}
      shadow_pips: {start: 0, max: 2}
      gauge: {start: 0}
    each_turn:
      # One pip a round, up to 7 in all.
      - let:
          room: pips + power_pips < 7
          power: room and chance(power_pip_chance(level, pip_chance))
        change:
          pips: room and not power
          power_pips: power
      # The shadow gauge, which is measured against the opponent's rating.
      - let:
          gain: if(level >= shadow_level, shadow_gain(shadow_rating), 0)
          full: level >= shadow_level and gauge + gain >= shadow_full(target.shadow_rating)
        change:
          gauge: if(full, -gauge, gain)
          shadow_pips: full

  wizard:
    each: schools
    like: duellist
    stats:
      school: row.school
      hp: row.health + row.health_a_level * (level - 1) + row.gear_health * gear(level)
      base_accuracy: row.accuracy
      damage_a_pip: row.damage_a_pip
      damage: row.damage * gear(level)
      resist: row.resist * gear(level)
      pierce: row.pierce * gear(level)
      crit: row.crit * gear(level)
      block: row.block * gear(level)
  storm:
    doc: Hits hardest, fizzles most and falls first.
    actions: [black_squall, thunderhead, wand, blade]
  fire:
    doc: Burns over time.
    actions: [ashen_sun, wildfire, wand, blade]
  myth:
    doc: Stuns.
    actions: [labyrinth, gorgon_stare, wand, blade]
  death:
    doc: Drains.
    actions: [grave_tide, leech, wand, blade]
  balance:
    doc: Weakens the enemy's next spell.
    actions: [eclipse, reckoning, wand, weaken, blade]
  life:
    doc: Heals, and rarely fizzles.
    actions: [nightbloom, renew, thorns, wand, blade]
  ice:
    doc: Shields, and outlasts.
    actions: [long_night, hailstone, wand, shield, blade]

  mob:
    doc: A match for one wizard.
    like: duellist
    stats:
      school: balance
      hp: foes.mob_health[level]
      base_accuracy: 80%
      damage_a_pip: foes.mob_damage_a_pip[level]
      # Community: the median late boss's. That a mob has them too is ours.
      damage: 129 * gear(level)
      resist: 36 * gear(level)
      pierce: 28 * gear(level)
      crit: 580 * gear(level)
      block: 611 * gear(level)
    actions: [claw]
  imp:
    doc: A mob that resists fire and is hurt more by ice.
    like: mob
    stats:
      school: fire
      resist:
        fire: 30 + 36 * gear(level)
        ice: -25
  wraith:
    doc: A mob that drains, resists death and is hurt more by life.
    like: mob
    stats:
      school: death
      resist:
        death: 30 + 36 * gear(level)
        life: -25
    actions: [leech]
  boss:
    doc: A match for four wizards.
    like: mob
    stats:
      hp: foes.boss_health[level]
      damage_a_pip: foes.boss_damage_a_pip[level]
    actions: [doom, rampage]

actions:
  # How every spell is paid for. A power pip is worth 2, and a fizzle costs nothing.
  spell:
    each: spells
    like: row.kind
  cast:
    abstract: true
    target: row.target
    aim: -target.hp
    when: self.pips + 2 * self.power_pips >= row.pips and self.shadow_pips >= row.shadow_pips
    once:
      fizzle: not chance(cast_chance(self.base_accuracy, self.accuracy))
      whole: min(self.power_pips, floor(row.pips / 2))
      plain: min(self.pips, row.pips - 2 * whole)
      split: row.pips > 2 * whole + plain # an odd cost that breaks a power pip
      converted: split and not fizzle and chance(conversion_chance(self.pip_conversion))
    cost:
      pips: if(fizzle, 0, plain)
      power_pips: if(fizzle, 0, whole + split)
      shadow_pips: if(fizzle, 0, row.shadow_pips)
    let:
      base: self.damage_a_pip * (row.pips + shadow_worth * row.shadow_pips)
    self:
      change:
        pips: converted

  # Base, damage, crit and resist, in that order. A block cancels the crit.
  attack:
    abstract: true
    like: cast
    let:
      crit: not fizzle and chance(crit_chance(self.crit, target.block, self.level))
      block: crit and chance(block_chance(self.crit, target.block, target.level))
      boosted: base * self.outgoing * damage_multiplier(self.damage, target.resist[self.school])
      critical: if(crit and not block, crit_multiplier(self.crit, target.block), 1)
      amount: if(fizzle, 0, boosted * critical * resist_multiplier(target.resist[self.school], self.pierce, self.damage))
    damage: amount

  # Ours, from here on.
  finisher:
    abstract: true
    like: attack
    when: self.pips + self.power_pips > 0 and target.hp <= self.damage_a_pip
  burn:
    abstract: true
    like: attack
    damage: 50% * amount
    remove:
      burning: not fizzle
    apply:
      burning:
        stacks: 32% * amount
  stun:
    abstract: true
    like: attack
    apply:
      stunned: not fizzle and chance(40%)
  drain:
    abstract: true
    like: attack
    damage: 90% * amount
    drain: 25%
  heal:
    abstract: true
    like: cast
    when: self.pips + 2 * self.power_pips >= row.pips and target.hp < 40% * target.max_hp
    cooldown: if(fizzle, 0, 8)
    heal: if(fizzle, 0, 1.5 * base * damage_multiplier(self.damage, 0))

  # Charms cost no pips, so they fill the rounds spent saving up.
  blade:
    target: self
    when: not self.has.bladed
    apply: bladed
  shield:
    target: self
    when: not self.has.shielded
    apply: shielded
  weaken:
    when: not target.has.weakened
    apply: weakened

statuses:
  burning:
    turns: 2
    damage: stacks
  stunned:
    turns: 1
    skip: true
  bladed:
    ends_on: damage_dealt
    multiply: {outgoing: 1.25}
  weakened:
    ends_on: damage_dealt
    multiply: {outgoing: 0.8}
  shielded:
    ends_on: damage_taken
    multiply: {damage_taken: 0.8}

# Ours. Two sets of gear that trade damage against resist, for any school: storm@160+striker.
traits:
  striker:
    doc: Gear with more damage and less resist.
    add:
      damage: 40 * gear(level)
      resist: -12 * gear(level)
  bulwark:
    doc: Gear with more resist and less damage.
    add:
      damage: -40 * gear(level)
      resist: 12 * gear(level)

groups:
  party: [storm, fire, life, ice]

# `steelyard check` holds the formulas to the figures, which were given to the nearest point.
goals:
  even_crit:
    doc: Published. With Crit equal to Block, 75% crit.
    value: crit_chance(100, 100, 100)
    modes: pve
    expect: {mean: 74.5%..75.5%}
  even_block:
    doc: Published. And 25% are blocked.
    value: block_chance(100, 100, 100)
    modes: pve
    expect: {mean: 24.5%..25.5%}
  double_crit:
    doc: Published. With twice the Crit, 86% crit.
    value: crit_chance(200, 100, 100)
    modes: pve
    expect: {mean: 85.5%..86.5%}
  double_crit_blocked:
    doc: Published. And 14% are blocked.
    value: block_chance(200, 100, 100)
    modes: pve
    expect: {mean: 13.5%..14.5%}
  double_block:
    doc: Published. Against twice the Block, 60% crit.
    value: crit_chance(100, 200, 100)
    modes: pve
    expect: {mean: 59.5%..60.5%}
  double_block_blocked:
    doc: Published. And 40% are blocked.
    value: block_chance(100, 200, 100)
    modes: pve
    expect: {mean: 39.5%..40.5%}
  even_multiplier:
    doc: Published. Between equals, a crit multiplies damage by 1.2 to 1.4.
    value: crit_multiplier(100, 100)
    modes: pve
    expect: {mean: 1.2..1.4}
  pvp_crit:
    doc: Community. Between equals at level 170 in PvP, 84.82% crit.
    value: crit_chance(100, 100, 170)
    modes: pvp
    expect: {mean: 84.81%..84.83%}

  # Ours. No stat runs out of room. Here `level` stands for the stat's value, and the goal is what ten more points gain.
  # The other stats are the median late boss's.
  more_damage_helps:
    levels: 0..1000:10
    value: mean_spell(level + 10, 28, 580, 36, 611) - mean_spell(level, 28, 580, 36, 611)
    set: {legacy: 0, knee: 0}
    expect: {mean: 0.000001..}
  more_pierce_helps:
    levels: 0..1000:10
    value: mean_spell(129, level + 10, 580, 36, 611) - mean_spell(129, level, 580, 36, 611)
    set: {legacy: 0, knee: 0}
    expect: {mean: 0.000001..}
  more_crit_helps:
    levels: 0..1000:10
    value: mean_spell(129, 28, level + 10, 36, 611) - mean_spell(129, 28, level, 36, 611)
    set: {legacy: 0, knee: 0}
    expect: {mean: 0.000001..}
  more_resist_helps:
    levels: 0..1000:10
    value: mean_spell(129, 28, 580, level, 611) - mean_spell(129, 28, 580, level + 10, 611)
    set: {legacy: 0, knee: 0}
    expect: {mean: 0.000001..}
  more_block_helps:
    levels: 0..1000:10
    value: mean_spell(129, 28, 580, 36, level) - mean_spell(129, 28, 580, 36, level + 10)
    set: {legacy: 0, knee: 0}
    expect: {mean: 0.000001..}
  more_accuracy_helps:
    levels: 0..1000:10
    value: cast_chance(90%, level + 10) - cast_chance(90%, level)
    expect: {mean: 0.000001..}
  more_pip_chance_helps:
    levels: 0..1000:10
    value: power_pip_chance(160, level + 10) - power_pip_chance(160, level)
    expect: {mean: 0.000001..}
  more_pip_conversion_helps:
    levels: 0..1000:10
    value: conversion_chance(level + 10) - conversion_chance(level)
    expect: {mean: 0.000001..}
