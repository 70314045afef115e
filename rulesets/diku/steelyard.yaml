# Stats from level: a builder's chart for mobs, under CircleMUD 3.1's melee rules.
#
#   steelyard -r diku spawn mob@20:hp=300
#   steelyard -r diku fight warrior@12+plate vs mob@12+magic_user
#
# The chart is AddictMUD's, and its rows 0 to 22 are DikuMUD's. Melee, abilities and classes are
# CircleMUD's. Gold, gear, saving throws and the healer have no published numbers: they are ours.
format: 1
name: diku
doc: Mobs from a level chart, four player classes, and CircleMUD's melee.

params:
  # Gold is the admin's, not the builder's: it follows from what a mob can take and deal.
  gold_rate: {value: 0.25, min: 0, max: 2, doc: Gold for each hit point times each point of damage.}
  gold_per_thac0: {value: 5%, min: 0, max: 20%, doc: More gold for each point of THAC0 below 20.}
  gold_per_ac: {value: 5%, min: 0, max: 20%, doc: More gold for each point of AC below 10.}

  # What players wear is up to each MUD. With these, a warrior is about even with the chart.
  weapon_sides: {value: 2, min: 1, max: 12, doc: Sides of a new player's weapon die.}
  weapon_sides_per_level: {value: 0.95, min: 0, max: 2, doc: How fast that die grows.}
  armour_per_level: {value: 0.5, min: 0, max: 1, doc: AC that gear takes off for each level.}
  hitroll_per_level: {value: 0, min: 0, max: 1, doc: Hitroll from gear for each level.}
  damroll_per_level: {value: 0.15, min: 0, max: 2, doc: Damroll from gear for each level.}
  epic_level: {value: 20, min: 1, max: 30, step: 1, doc: The level past which players find epic gear.}
  epic_damroll: {value: 2.2, min: 0, max: 10, doc: Further damroll for the first level past that.}
  epic_curve: {value: 1.2, min: 0.5, max: 2, doc: The power by which that grows with each level more.}

  save_chance: {value: 25%, min: 0, max: 100%, doc: The chance that a saving throw halves a spell.}
  damage_cap: {value: 100, min: 1, max: 1000, step: 1, doc: The most that one blow can do.}
  mind_helps_aim: {value: true, min: 0, max: 1, step: 1, doc: Whether INT and WIS change THAC0.}
  sanctuary_cap: {value: 0, min: 0, max: 100, step: 1, doc: If above 0 sanctuary caps a blow at this and does not halve it.}

modes:
  classic:
    doc: The first DikuMUD's hit roll and sanctuary.
    mind_helps_aim: false
    sanctuary_cap: 18

tables:
  chart:
    doc: The builder's standard. A mob's average hit points should lie from hp_min to hp_max.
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
      16,0,1
      17,1,1
      18,1,2
      19,3,7
      20,3,8
      21,4,9
      22,4,10
      23,5,11
      24,6,12
      25,7,14
  exceptional_strength:
    doc: Strength 18, by the percentage after its slash.
    key: str_add
    between: step
    beyond: clamp
    csv: |
      str_add,to_hit,damage
      0,1,2
      1,1,3
      51,2,3
      76,2,4
      91,2,5
      100,3,6
  dexterity:
    key: dex
    between: step
    beyond: clamp
    csv: |
      dex,defence
      3,4
      4,3
      5,2
      6,1
      7,0
      15,-1
      16,-2
      17,-3
      18,-4
      21,-5
      24,-6
  constitution:
    key: con
    between: step
    beyond: clamp
    csv: |
      con,hp
      3,-2
      4,-1
      7,0
      15,1
      16,2
      18,3
      20,4
      21,5
  spell_dice:
    doc: A magic_user casts for Nd6+N.
    key: level
    between: step
    beyond: clamp
    csv: |
      level,n
      0,11
      4,1
      8,3
      10,5
      12,7
      14,9
      18,11
  gear:
    doc: A set for each class and some weapons, on top of the gear that comes with level.
    key: name
    csv: |
      name,ac,hitroll,damroll
      plate,-3,-1,0
      leathers,-1,1,0
      vestments,-2,0,0
      robes,-1,0,0
      shield,-1,0,0
      greatsword,1,0,2
      keen_blade,0,2,0

functions:
  strength_to_hit(str, str_add): if(str == 18, exceptional_strength.to_hit[str_add], strength.to_hit[str])
  strength_damage(str, str_add): if(str == 18, exceptional_strength.damage[str_add], strength.damage[str])
  # A mob's abilities are 11, so its real THAC0 is 2 worse than the chart's.
  mind_to_hit(score): if(mind_helps_aim, trunc((score - 13) / 1.5), 0)
  sheltered(blow): if(sanctuary_cap > 0, min(blow, sanctuary_cap), if(blow >= 2, floor(blow / 2), blow))
  wound(blow, sanctuary): min(damage_cap, if(sanctuary, sheltered(blow), blow))
  # A flag word's bit, counted from 0.
  flag(word, bit): mod(floor(word / 2 ^ bit), 2)

creatures:
  body:
    abstract: true
    stats:
      str: 11
      str_add: 0
      dex: 11
      int: 11
      wis: 11
      hitroll: 0
      damroll: 0
      sanctuary: false
    actions: [swing]

  mob:
    doc: The standard mob of a level. Overrides go on top, as in mob@20:hp=300.
    like: body
    levels: 0..39
    stats:
      hp: randint(chart.hp_min[level], chart.hp_max[level])
      exp: chart.exp[level]
      thac0: chart.thac0[level]
      ac: chart.ac[level]
      gold: >-
        max(0, round(gold_rate * mean(hp) * mean(damage)
        * max(0, 1 + gold_per_thac0 * (20 - thac0)) * max(0, 1 + gold_per_ac * (10 - ac))))
    rolls:
      damage: chart.damage[level]
    locked:
      gold: it follows from the mob's final stats by the admin's rule; change those stats, or the gold params

  player:
    abstract: true
    like: body
    levels: 1..30
    stats:
      con: 13
      int: 13
      wis: 13
      ac: 10 - floor(armour_per_level * level)
      hitroll: floor(hitroll_per_level * level)
      damroll: floor(damroll_per_level * level + epic_damroll * max(0, level - epic_level) ^ epic_curve)
    rolls:
      damage: 1d(weapon_sides + weapon_sides_per_level * level)
  warrior:
    like: player
    stats:
      str: 16
      hp: 10 + (level)d6 + level * (9 + constitution.hp[con]) # 10 to 15 a level
      thac0: if(level <= 7, 21 - level, max(1, 22 - level))
  thief:
    like: player
    stats:
      dex: 16
      hp: 10 + (level)d7 + level * (6 + constitution.hp[con]) # 7 to 13
      thac0: 20 - floor((level - 1) / 2)
  cleric:
    like: player
    stats:
      wis: 16
      hp: 10 + (level)d6 + level * (4 + constitution.hp[con]) # 5 to 10
      thac0: 20 - 2 * floor((level - 1) / 3)
  mage:
    like: player
    stats:
      int: 16
      hp: 10 + (level)d6 + level * (2 + constitution.hp[con]) # 3 to 8
      thac0: 20 - floor((level - 1) / 3)

actions:
  swing:
    let:
      aim: self.thac0 - self.hitroll - strength_to_hit(self.str, self.str_add) - mind_to_hit(self.int) - mind_to_hit(self.wis)
      armour: max(-10, target.ac + dexterity.defence[target.dex])
      hit: d20 >= clamp(aim - armour, 2, 20) # a 1 always misses and a 20 always hits
    damage: if(hit, wound(max(1, self.damage + self.damroll + strength_damage(self.str, self.str_add)), target.sanctuary), 0)
  bite:
    apply: poisoned
  cast:
    let:
      n: spell_dice.n[self.level]
      saved: chance(save_chance)
    damage: wound(floor(((n)d6 + n) / if(saved, 2, 1)), target.sanctuary)
  cure:
    target: ally
    when: target.hp < target.max_hp / 2
    aim: -target.hp
    heal: 3d8 + 3 + self.level / 4

statuses:
  poisoned:
    doc: Weakens, and does 2 damage each 75-second tick, which is one round in 37.5.
    lasting: true
    add:
      str: -2
    damage: if(chance(2 / 75), 2, 0)

traits:
  # Special procedures act in addition to the mob's swing.
  snake:
    bonus_actions:
      - use: bite
        when: chance(1 / (level + 1))
  magic_user:
    bonus_actions:
      - use: cast
        when: chance(1 / 5)
  healer:
    bonus_actions:
      - use: cure
        when: chance(1 / 5)
  sanctuary:
    set:
      sanctuary: true

  worn:
    each: gear
    add:
      ac: row.ac
      hitroll: row.hitroll
      damroll: row.damroll
  unarmed:
    set:
      damage: randint(0, 2)

rewards:
  exp: >-
    min(100000, floor(min(100000, floor(target.exp / 3)) * (1 + clamp(target.level - self.level, 0, 8) / 8)))
  gold: target.gold

# What the fields of a mob file mean. A fork that keeps hitroll in the THAC0 field
# extends this ruleset with thac0: 20 - record.thac0.
bestiary:
  like: mob
  level: record.level
  stats:
    hp: record.hp
    thac0: record.thac0
    ac: record.ac
    exp: record.exp
    gold: record.gold
    str: clamp(record.str, 3, 25)
    str_add: clamp(record.stradd, 0, 100)
    dex: clamp(record.dex, 3, 25)
    int: clamp(record.int, 3, 25)
    wis: clamp(record.wis, 3, 25)
  rolls:
    # A wielded weapon's dice replace the mob's own, and the bonus stays.
    damage: if(record.has.weapon, record.weapon + record.damage_bonus, record.damage)
  with:
    sanctuary: flag(record.affect, if(record.flag_words == 1, 7, 8))
  defaults:
    str: 11
    stradd: 0
    dex: 11
    int: 11
    wis: 11
  # What audit compares with the standard mob, and relevel writes back.
  fields:
    hp:
      standard: hp
      min: chart.hp_min[level]
      max: chart.hp_max[level]
      offset: multiply
    thac0: thac0
    ac: ac
    damage:
      standard: damage
      offset: multiply
    exp:
      standard: exp
      offset: multiply
    gold:
      derive: gold
  reward: exp
  unpriced:
    a special procedure: flag(record.action, 0)
    triggers: record.triggers

goals:
  warrior_is_even:
    doc: The chart's own aim. A mob is about even with a fighter of its level.
    levels: 1..30
    fight: warrior vs mob
    ties: random
    expect:
      win: 20%..80%
