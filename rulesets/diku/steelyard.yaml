# Stats from level: a builder's chart for mobs, under CircleMUD 3.1's melee rules.
#
#   steelyard -r diku spawn mob@20:hp=300
#   steelyard -r diku fight warrior@12+plate vs mob@12+magic_user
#
# The chart is AddictMUD's, and its rows 0 to 22 are DikuMUD's. Melee, abilities, saves and classes
# are CircleMUD's. Gold, players' gear and the healer have no published numbers: they are ours.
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

  save_chance: {value: -1, min: -1, max: 100%, doc: The chance that a saving throw halves a spell. Below 0 it goes by class and level.}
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
      0,-5,-4
      2,-3,-2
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
      0,6
      1,5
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
  spell_saves:
    doc: A roll of 0 to 99 above this halves a spell. Mobs save as warriors.
    file: saves.csv
    key: level
    between: step
    beyond: clamp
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
  chance_to_save(number): if(save_chance >= 0, save_chance, (99 - clamp(number, 1, 99)) / 100)
  # Whether an object's flags bar it to the good, the evil or the neutral.
  barred_to(alignment, flags): flag(flags, if(alignment >= 350, 9, if(alignment <= -350, 10, 11)))
  # Armour counts three times on the body, and twice on the head and legs.
  armour_weight(slot): if(slot == 5, 3, if(slot == 6 or slot == 7, 2, 1))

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
      aligned: 0 # 1 is good, and -1 evil
      spell_save: spell_saves.warrior[level]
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
      spell_save: spell_saves.thief[level]
      hp: 10 + (level)d7 + level * (6 + constitution.hp[con]) # 7 to 13
      thac0: 20 - floor((level - 1) / 2)
  cleric:
    like: player
    stats:
      wis: 16
      spell_save: spell_saves.cleric[level]
      hp: 10 + (level)d6 + level * (4 + constitution.hp[con]) # 5 to 10
      thac0: 20 - 2 * floor((level - 1) / 3)
  mage:
    like: player
    stats:
      int: 16
      spell_save: spell_saves.mage[level]
      hp: 10 + (level)d6 + level * (2 + constitution.hp[con]) # 3 to 8
      thac0: 20 - floor((level - 1) / 3)

actions:
  swing:
    let:
      aim: self.thac0 - self.hitroll - strength_to_hit(self.str, self.str_add) - mind_to_hit(self.int) - mind_to_hit(self.wis)
      armour: trunc(max(-10, target.ac + dexterity.defence[target.dex])) # worn armour comes in tenths
      hit: d20 >= clamp(aim - armour, 2, 20) # a 1 always misses and a 20 always hits
    damage: if(hit, wound(max(1, self.damage + self.damroll + strength_damage(self.str, self.str_add)), target.sanctuary), 0)
  bite:
    apply: poisoned
  cast:
    let:
      n: spell_dice.n[self.level]
      saved: chance(chance_to_save(target.spell_save))
    damage: wound(floor(((n)d6 + n) / if(saved, 2, 1)), target.sanctuary)
  smite_by_alignment:
    doc: An evil caster drains energy, and a good one dispels evil, which spares the good.
    let:
      rolled: if(self.aligned < 0, if(target.level <= 2, 100, 1d10), if(target.aligned > 0, 0, 6d8 + 6))
      saved: chance(chance_to_save(target.spell_save))
    damage: wound(floor(rolled / if(saved, 2, 1)), target.sanctuary)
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
    doc: It runs after each swing, and every ten seconds besides, which is one round in five.
    left_out: the point of strength that chill touch saps, at levels 6 and 7
    bonus_actions:
      - use: smite_by_alignment
        when: level >= 13 and aligned != 0 and chance(6 / 5 / 13)
      - use: cast
        when: chance(1 / 5)
      - use: cast
        when: chance(1 / 5 / 5)
  healer:
    bonus_actions:
      - use: cure
        when: chance(1 / 5)
  sanctuary:
    set:
      sanctuary: true
  good_aligned: {set: {aligned: 1}}
  evil_aligned: {set: {aligned: -1}}
  no_kill:
    doc: The server lets nothing hurt it.
    set:
      damage_taken: 0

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
    sanctuary: flag(record.affect, if(record.flag_words == 1, 7, 8)) or record.gear_sanctuary
    good_aligned: record.has.alignment and record.alignment >= 350
    evil_aligned: record.has.alignment and record.alignment <= -350
    no_kill: record.flag_words == 4 and flag(record.action, 18) or record.has.shopkeeper and not flag(record.shop_flags, 0)
  defaults:
    flag_words: 1
    triggers: 0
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
  ignore: [no_kill, good_aligned, evil_aligned]
  doubts:
    "an armour class of {record.ac} is not CircleMUD's, which runs from 10 to -10": abs(ac) > 30
    "a THAC0 of {record.thac0} is not CircleMUD's, which runs down from 20": abs(thac0) > 50
  left_out:
    a special procedure: flag(record.action, 0)
    triggers: record.triggers
    triggers on its gear: record.gear_triggers
    fleeing when hurt: flag(record.action, 7)
    worn objects that could not be read: record.has.unread_gear
    the other gear that it loads with elsewhere: record.has.outfits

  # What a zone's E lines do to a mob. Object type 5 is a weapon and 9 armour; apply_N is the sum of its affects on location N.
  gear:
    wears: not barred_to(record.alignment, item.extra)
    weapon: item.slot == 16 and item.type == 5
    sum:
      gear_ac: (item.apply_17 - (item.type == 9) * armour_weight(item.slot) * item.value0) / 10
      gear_str: item.apply_1
      gear_dex: item.apply_2
      gear_int: item.apply_3
      gear_wis: item.apply_4
      gear_hp: item.apply_13
      gear_hitroll: item.apply_18
      gear_damroll: item.apply_19
      gear_save: item.apply_24
      gear_sanctuary: flag(item.affect, 8)
      gear_triggers: item.triggers
    add:
      ac: record.gear_ac
      hp: max(record.gear_hp, 1 - hp)
      hitroll: record.gear_hitroll
      damroll: record.gear_damroll
      spell_save: record.gear_save
      str: clamp(str + record.gear_str, 0, 25) - str
      dex: clamp(dex + record.gear_dex, 0, 25) - dex
      int: clamp(int + record.gear_int, 0, 25) - int
      wis: clamp(wis + record.gear_wis, 0, 25) - wis

  # How the files are written. A fork changes the lines that differ: see docs/layouts.md.
  layout:
    family: circle
    mob:
      strings: keywords~ name~ room_line~ description~
      flags: # tbaMUD's form, and CircleMUD's
        - action:flags action2:flags action3:flags action4:flags affect:flags affect2:flags affect3:flags affect4:flags alignment kind=S|E
        - action:flags affect:flags alignment kind=S|E
      combat: level thac0 ac hp:dice damage:dice
      rewards: gold exp
      positions: position default_position sex
    mob_entries:
      T: triggers:count ...
    object:
      strings: keywords~ name~ room_line~ action_text~
      flags:
        - type extra:flags _ _ _ wear:flags _ _ _ affect:flags _ _ _
        - type extra:flags wear:flags
      values: value0 value1 value2 value3
      costs: _ ...
    object_entries:
      A: location apply_{location}
      E: _~ _~
      T: triggers:count ...
    resets:
      M: if mob max room
      O: if object max room
      G: if object max
      E: if object max slot
      P: if object max container
      R: if room removed
      T: if target
    limits:
      vnum: 99998
      level: -128..127
      thac0: -107..148 # the server keeps 20 - thac0 in 8 bits
      ac: -3276..3276
      hp: 32767
      damage_count: 127
      damage_sides: 127
      damage_bonus: -128..127
      gold: -2147483648..2147483647
      exp: -2147483648..2147483647

goals:
  warrior_is_even:
    doc: The chart's own aim. A mob is about even with a fighter of its level.
    levels: 1..30
    fight: warrior vs mob
    ties: random
    expect:
      win: 20%..80%
