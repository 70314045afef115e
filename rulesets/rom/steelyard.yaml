# ROM 2.4: its builder's chart, the four roles, its melee between mobs, and their special functions.
#
#   steelyard -r rom audit area
#   steelyard -r rom fight mob@20+warrior+parry vs mob@24+spec_cast_mage
#
# The server works in whole numbers, so its divisions are written trunc(a / b).
format: 1
name: rom
doc: ROM 2.4's mob chart, roles, melee and special functions.

params:
  chart_tolerance: {value: 1, min: 0, max: 5, step: 1, doc: How many rows of the chart a mob's stat may be off by.}
  special_rate: {value: 0.75, min: 0, max: 1, doc: "How often a special function runs in a round: every 4 seconds, to the round's 3."}
  roll_spells: {value: 0, min: 0, max: 1, step: 1, doc: "1 rolls a spell's dice. 0 takes their average, which makes an audit much quicker."}
  health_left: {value: 50%, min: 0, max: 1, doc: The share of its mean hit points that a mob is taken to have when a spell asks.}

kinds:
  blow: [pierce, bash, slash]
  other_blow: [any_blow, by_fire, by_cold, by_lightning, by_acid, by_poison, by_negative, by_holy, by_energy]
  size: [tiny, small, medium, large, huge, giant]
  race: [bat, bear, cat, centipede, dog, doll, dragon, fido, fox, rabbit, song_bird, troll, wolf, wyvern]
  special: [spec_cast_mage, spec_cast_cleric, spec_cast_undead, spec_cast_judge, spec_mayor, spec_poison,
    spec_breath_acid, spec_breath_fire, spec_breath_frost, spec_breath_gas, spec_breath_lightning, spec_breath_any,
    spec_cast_adept, spec_executioner, spec_fido, spec_guard, spec_janitor, spec_thief,
    spec_patrolman, spec_ogre_member, spec_troll_member]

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

  # The layout looks words up in these. One that is not there means the first row.
  rom_attacks: {doc: The kind of blow of each attack word., file: attacks.csv}
  rom_races: {doc: The flags that each race adds., file: races.csv}
  rom_weapons:
    doc: Whether mobs are trained in a class of weapon.
    csv: |
      class,trained
      exotic,0
      sword,1
      mace,1
      dagger,1
      axe,1
      staff,1
      flail,1
      whip,1
      polearm,1

  # How many of a caster's 16 choices each spell has, from a level on. Those that do no damage are "other".
  mage_spells:
    between: step
    beyond: clamp
    csv: |
      level,other,chill_touch,colour_spray,energy_drain,fireball,acid_blast
      0,1,0,0,0,0,0
      3,1,1,0,0,0,0
      7,2,1,0,0,0,0
      8,3,1,0,0,0,0
      11,3,1,1,0,0,0
      12,4,1,1,0,0,0
      13,4,1,1,1,0,0
      15,4,1,1,1,3,0
      20,5,1,1,1,3,5
  cleric_spells:
    between: step
    beyond: clamp
    csv: |
      level,other,cause_serious,earthquake,cause_critical,flamestrike,harm
      0,1,0,0,0,0,0
      3,1,1,0,0,0,0
      7,1,1,1,0,0,0
      9,1,1,1,1,0,0
      10,2,1,1,1,0,0
      12,4,1,1,1,0,0
      13,4,1,1,1,1,0
      15,5,1,1,1,1,3
      16,9,1,1,1,1,3
  undead_spells:
    between: step
    beyond: clamp
    csv: |
      level,other,chill_touch,energy_drain,harm
      0,1,0,0,0
      3,2,0,0,0
      6,2,1,0,0
      9,3,1,0,0
      12,4,1,0,0
      15,4,1,1,0
      18,4,1,1,8
      20,5,1,1,8
      21,6,1,1,8
  spell_damage:
    doc: These spells do from half of the figure to twice it.
    file: spell_damage.csv
    between: step
    beyond: clamp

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
  element_share(bit, immune, resist, vulnerable): >-
    share(flag(immune, bit), flag(resist, bit), flag(vulnerable, bit), share(flag(immune, 2), flag(resist, 2), flag(vulnerable, 2), 1))
  warded(blow, ward): if(ward and blow > 1, blow - trunc(blow / 4), blow)
  # A sharp weapon now and then does double, and a little more.
  sharpened(blow, percent): if(chance(percent / 100), 2 * blow + trunc(2 * blow * 1d(percent) / 100), blow)
  # What a flaming weapon or the like adds.
  weapon_power(has, most, sanctuary, share): if(has, taken(softened(1d(most), sanctuary), share), 0)
  # Whether an object's flags bar it to the good, the evil or the neutral.
  barred_to(alignment, flags): flag(flags, if(alignment >= 350, 9, if(alignment <= -350, 10, 11)))
  # Armour counts three times on the body; twice on the head, the legs and about the body; and not as a light, ring, weapon or floating.
  armour_weight(slot): if(slot == 5, 3, if(slot == 6 or slot == 7 or slot == 12, 2, slot > 2 and slot < 18 and slot != 16))
  taken(blow, share): if(share < 1, ceil(blow * share), floor(blow * share))
  softened(blow, sanctuary): if(sanctuary and blow > 1, trunc(blow / 2), blow)
  damped(blow): damped_above(damped_above(blow, 35, 2), 80, 2)
  spell_dice(count, sides): if(roll_spells, (count)d(sides), round(floor(count) * (sides + 1) / 2))
  spread(low, high): if(roll_spells, randint(low, high), round((low + high) / 2))
  around(figure): spread(trunc(figure / 2), 2 * figure)
  # A breath is the greater of two parts and a tenth of the lesser. The part from hit points is the middle of its range.
  breath(rolled, low, high): blend(rolled, trunc((trunc(low) + 1 + max(trunc(low) + 1, trunc(high))) / 2))
  blend(a, b): max(a + trunc(b / 10), b + trunc(a / 10))
  priced(f): >-
    f == spec_cast_mage or f == spec_cast_cleric or f == spec_cast_undead or f == spec_cast_judge or f == spec_mayor
    or f == spec_breath_acid or f == spec_breath_fire or f == spec_breath_frost or f == spec_breath_gas
    or f == spec_breath_lightning or f == spec_breath_any or f == spec_poison
  idle_in_a_fight(f): >-
    f == spec_cast_adept or f == spec_executioner or f == spec_fido or f == spec_guard or f == spec_janitor
    or f == spec_thief or f == spec_patrolman or f == spec_ogre_member or f == spec_troll_member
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
      exotic_weapon: false
      weapon_powers: 0 # its flags
      weapon_level: 0
      holds_shield: false
      blow_kind: any_blow
      aligned: 0 # 1 is good, and -1 evil
      wards_good: false
      wards_evil: false
      gear_str: 0
      gear_dex: 0
      save_modifier: 0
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
      magic_share: 1
      # Spells read this in place of the hit points left, so that every round is alike.
      usual_hp: floor(health_left * mean(hp))

      str: clamp(min(25, 11 + trunc(level / 4)) + 3 * warrior + cleric - mage + bulk(size) + gear_str, 3, 25)
      dex: >-
        clamp(min(25, 11 + trunc(level / 4)) + 3 * thief - cleric + mage + 2 * fast
        + haste * (1 + (level >= 18) + (level >= 25) + (level >= 32)) + gear_dex, 3, 25)
      weapon_skill: 20 + skill(if(exotic_weapon, 3 * level, 40 + trunc(if(armed, 2.5, 2) * level)))
      raw_thac0: 20 + trunc(level * (if(warrior, -10, if(thief, -4, if(cleric, 2, if(mage, 6, -4)))) - 20) / 32)
      thac0: >-
        damped_below(damped_below(raw_thac0, 0, 2), -5, 2)
        - trunc((hitroll + strength.to_hit[str]) * weapon_skill / 100) + trunc(5 * (100 - weapon_skill) / 100)
    rolls:
      dice: chart.dice[damage_row]
      chance_blow: pick(1 -> pierce, 1 -> bash, 1 -> slash)
      actions_per_turn: >-
        1 + (fast or haste)
        + chance((warrior or thief) * under(trunc(skill(10 + 3 * level) / 2)))
        + chance(warrior * under(trunc(skill(4 * level - 40) / 4)))
    actions: [swing]

actions:
  swing:
    let:
      all_alike: >-
        target.ac[pierce] == target.ac[bash] and target.ac[bash] == target.ac[slash]
        and target.share[pierce] == target.share[bash] and target.share[bash] == target.share[slash]
      kind: if(self.blow_kind != any_blow, self.blow_kind, if(all_alike, slash, self.chance_blow))
      physical: self.blow_kind == any_blow or self.blow_kind == pierce or self.blow_kind == bash or self.blow_kind == slash
      armour: damped_below(trunc((10 * target.ac[kind] + dexterity.defence[target.dex]) / 10), -15, 5)
      # Even a mob without the skill parries and dodges an attacker of a lower level.
      edge: target.level - self.level
      parries: under(edge + trunc(target.parry * skill(2 * target.level) / if(target.armed, 2, 4)))
      dodges: under(edge + trunc(target.dodge * skill(2 * target.level) / 2))
      blocks: if(target.holds_shield, under(edge + 3 + trunc(skill(10 + 2 * target.level) / 5)), 0)
      hit: chance((20 - clamp(self.thac0 - armour, 1, 19)) / 20 * (1 - parries) * (1 - dodges) * (1 - blocks))
      swung: trunc(trunc(self.dice * self.weapon_skill / 100) * if(self.holds_shield, 1, 11 / 10))
      rolled: if(not self.armed, self.dice, if(flag(self.weapon_powers, 3), sharpened(swung, trunc(self.weapon_skill / 8)), swung))
      bonus: trunc((self.damroll + strength.damage[self.str]) * min(100, self.weapon_skill) / 100)
      blow: damped(clamp(rolled + bonus, 1, 1200))
      ward: target.wards_good and self.aligned > 0 or target.wards_evil and self.aligned < 0
      gets_through: if(physical, target.share[kind], target.magic_share[kind])
      powers: >-
        if(self.weapon_powers == 0 or gets_through == 0, 0,
        weapon_power(flag(self.weapon_powers, 0), self.weapon_level / 4 + 1, target.sanctuary, target.magic_share[by_fire])
        + weapon_power(flag(self.weapon_powers, 1), self.weapon_level / 6 + 2, target.sanctuary, target.magic_share[by_cold])
        + weapon_power(flag(self.weapon_powers, 2), self.weapon_level / 5 + 1, target.sanctuary, target.magic_share[by_negative])
        + weapon_power(flag(self.weapon_powers, 6), self.weapon_level / 5 + 2, target.sanctuary, target.magic_share[by_lightning]))
    damage: if(hit, taken(warded(softened(blow, target.sanctuary), ward), gets_through) + powers, 0)

  spell:
    abstract: true
    let:
      saved: chance(under(clamp(50 + 5 * (target.level - self.level) - 2 * target.save_modifier, 5, 95)))
      rolled: 0
      blow: if(saved, trunc(rolled / 2), rolled)
      gets_through: target.magic_share
      ward: target.wards_good and self.aligned > 0 or target.wards_evil and self.aligned < 0
    damage: taken(warded(softened(damped(blow), target.sanctuary), ward), gets_through)
  other_spell: {left_out: "spells such as blindness and curse, which do no damage", damage: 0}
  acid_blast: {like: spell, let: {rolled: "spell_dice(self.level, 12)", gets_through: "target.magic_share[by_acid]"}}
  chill_touch: {like: spell, let: {rolled: "around(spell_damage.chill_touch[self.level])", gets_through: "target.magic_share[by_cold]"}}
  colour_spray: {like: spell, let: {rolled: "around(spell_damage.colour_spray[self.level])"}}
  fireball: {like: spell, let: {rolled: "around(spell_damage.fireball[self.level])", gets_through: "target.magic_share[by_fire]"}}
  flamestrike: {like: spell, let: {rolled: "spell_dice(6 + self.level / 2, 8)", gets_through: "target.magic_share[by_fire]"}}
  high_explosive: {like: spell, let: {rolled: "spread(30, 120)", gets_through: "target.share[pierce]"}}
  harm: {like: spell, let: {rolled: "clamp(target.usual_hp - spell_dice(1, 4), 20, 100)"}}
  cause_serious: {like: spell, let: {rolled: "spell_dice(2, 8) + trunc(self.level / 2)", saved: false}}
  cause_critical: {like: spell, let: {rolled: "spell_dice(3, 8) + self.level - 6", saved: false}}
  earthquake: {like: spell, let: {rolled: "spell_dice(2, 8) + self.level", saved: false, gets_through: "target.share[bash]"}}
  poison: {like: spell, let: {rolled: "trunc(self.level / 10) + 1", saved: false, gets_through: "target.magic_share[by_poison]"}}
  energy_drain:
    like: spell
    let:
      rolled: if(target.level <= 2, self.usual_hp + 1, spell_dice(1, self.level))
      blow: if(saved, 0, rolled)
      gets_through: target.magic_share[by_negative]

  acid_breath:
    like: spell
    let:
      rolled: breath(spell_dice(self.level, 16), max(12, self.usual_hp) / 11, max(12, self.usual_hp) / 6)
      gets_through: target.magic_share[by_acid]
  fire_breath:
    like: spell
    let:
      rolled: breath(spell_dice(self.level, 20), max(10, self.usual_hp) / 9, max(10, self.usual_hp) / 5)
      gets_through: target.magic_share[by_fire]
  gas_breath:
    like: spell
    let:
      rolled: breath(spell_dice(self.level, 12), max(16, self.usual_hp) / 15, 8)
      gets_through: target.magic_share[by_poison]
  frost_breath: {like: acid_breath, let: {gets_through: "target.magic_share[by_cold]"}}
  lightning_breath: {like: fire_breath, let: {gets_through: "target.magic_share[by_lightning]"}}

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
  no_kill:
    doc: The server lets nobody attack it.
    set: {damage_taken: 0}
  good_aligned: {set: {aligned: 1}}
  evil_aligned: {set: {aligned: -1}}
  protect_from_good: {set: {wards_good: true}}
  protect_from_evil: {set: {wards_evil: true}}

  # The functions of #SPECIALS.
  spec_cast_mage:
    bonus_actions:
      - when: chance(special_rate / 4)
        one_of:
          other_spell: mage_spells.other[self.level]
          chill_touch: mage_spells.chill_touch[self.level]
          colour_spray: mage_spells.colour_spray[self.level]
          energy_drain: mage_spells.energy_drain[self.level]
          fireball: mage_spells.fireball[self.level]
          acid_blast: mage_spells.acid_blast[self.level]
  spec_cast_cleric:
    bonus_actions:
      - when: chance(special_rate / 4)
        one_of:
          other_spell: cleric_spells.other[self.level]
          cause_serious: cleric_spells.cause_serious[self.level]
          earthquake: cleric_spells.earthquake[self.level]
          cause_critical: cleric_spells.cause_critical[self.level]
          flamestrike: cleric_spells.flamestrike[self.level]
          harm: cleric_spells.harm[self.level]
  spec_cast_undead:
    bonus_actions:
      - when: chance(special_rate / 4)
        one_of:
          other_spell: undead_spells.other[self.level]
          chill_touch: undead_spells.chill_touch[self.level]
          energy_drain: undead_spells.energy_drain[self.level]
          harm: undead_spells.harm[self.level]
  spec_cast_judge: {bonus_actions: [{use: high_explosive, when: chance(special_rate / 4)}]}
  spec_breath_acid: {bonus_actions: [{use: acid_breath, when: chance(special_rate / 8)}]}
  spec_breath_fire: {bonus_actions: [{use: fire_breath, when: chance(special_rate / 8)}]}
  spec_breath_frost: {bonus_actions: [{use: frost_breath, when: chance(special_rate / 8)}]}
  spec_breath_lightning: {bonus_actions: [{use: lightning_breath, when: chance(special_rate / 8)}]}
  spec_breath_gas: {bonus_actions: [{use: gas_breath, when: chance(special_rate)}]}
  spec_breath_any:
    doc: It picks among 8 choices. Gas is then certain, and the others come 1 time in 8.
    bonus_actions:
      - when: chance(special_rate * 15 / 64)
        one_of: {gas_breath: 8, frost_breath: 3, lightning_breath: 2, fire_breath: 1, acid_breath: 1}
  spec_poison:
    doc: The victim is taken to be poisoned throughout. That hurts once a tick, which is 20 rounds.
    bonus_actions: [{use: poison, when: chance(1 / 20)}]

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
    exotic_weapon: not record.weapon_class_trained
    weapon_powers: record.weapon_powers
    weapon_level: if(record.weapon_powers, record.weapon_level, 0)
    # A mob with no attack word is given one as it loads, and a weapon with none bashes.
    blow_kind: if(record.has.weapon, if(record.weapon_attack_blow == any_blow, bash, record.weapon_attack_blow), record.attack_blow)
    chance_blow: if(blow_kind == any_blow, pick(1 -> pierce, 1 -> bash, 1 -> slash), blow_kind)
    size: record.size
    magic_share:
      default: element_share(2, record.immune, record.resist, record.vulnerable)
      by_fire: element_share(7, record.immune, record.resist, record.vulnerable)
      by_cold: element_share(8, record.immune, record.resist, record.vulnerable)
      by_lightning: element_share(9, record.immune, record.resist, record.vulnerable)
      by_acid: element_share(10, record.immune, record.resist, record.vulnerable)
      by_poison: element_share(11, record.immune, record.resist, record.vulnerable)
      by_negative: element_share(12, record.immune, record.resist, record.vulnerable)
      by_holy: element_share(13, record.immune, record.resist, record.vulnerable)
      by_energy: element_share(14, record.immune, record.resist, record.vulnerable)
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
    protect_from_evil: flag(record.affect, 13)
    protect_from_good: flag(record.affect, 14)
    good_aligned: record.has.alignment and record.alignment >= 350
    evil_aligned: record.has.alignment and record.alignment <= -350
    # Shopkeepers, trainers, practice masters, healers and money changers.
    no_kill: record.has.shopkeeper or flag(record.act, 9) or flag(record.act, 10) or flag(record.act, 26) or flag(record.act, 29)
    immune: flag(record.immune, 3) and mod(floor(record.resist / 16), 8) + mod(floor(record.vulnerable / 16), 8) == 0
    spec_cast_mage: record.has.special and (record.special == spec_cast_mage or record.special == spec_mayor)
    spec_cast_cleric: record.has.special and record.special == spec_cast_cleric
    spec_cast_undead: record.has.special and record.special == spec_cast_undead
    spec_cast_judge: record.has.special and record.special == spec_cast_judge
    spec_breath_acid: record.has.special and record.special == spec_breath_acid
    spec_breath_fire: record.has.special and record.special == spec_breath_fire
    spec_breath_frost: record.has.special and record.special == spec_breath_frost
    spec_breath_gas: record.has.special and record.special == spec_breath_gas
    spec_breath_lightning: record.has.special and record.special == spec_breath_lightning
    spec_breath_any: record.has.special and record.special == spec_breath_any
    spec_poison: record.has.special and record.special == spec_poison
  defaults:
    hitroll: 0
    offence_removed: 0
    resist_removed: 0
    vulnerable_removed: 0
    attack_blow: any_blow
    weapon_attack_blow: any_blow
    weapon_class_trained: 1
    weapon_powers: 0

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
    wealth: {compare: peers}
  ignore: [no_kill, good_aligned, evil_aligned]
  tolerance: max(3, level / 4)
  left_out:
    a special function: record.has.special and not priced(record.special) and not idle_in_a_fight(record.special)
    the strength that its poison saps: record.has.special and record.special == spec_poison
    combat skills such as bash and kick: >-
      flag(record.offence, 1) or flag(record.offence, 2) or flag(record.offence, 3) or flag(record.offence, 4)
      or flag(record.offence, 8) or flag(record.offence, 9) or flag(record.offence, 13)
      or record.has.weapon and (flag(record.act, 18) or flag(record.act, 19))
    mob programs: record.triggers
    what its weapon does besides damage: >-
      flag(record.weapon_powers, 0) or flag(record.weapon_powers, 1) or flag(record.weapon_powers, 2)
      or flag(record.weapon_powers, 6) or flag(record.weapon_powers, 7)
    being blind, invisible or slowed: flag(record.affect, 0) or flag(record.affect, 1) or flag(record.affect, 29)
    fleeing when hurt: flag(record.act, 7)
    worn objects that could not be read: record.has.unread_gear
    the other gear that it loads with elsewhere: record.has.outfits

  # What the E lines of #RESETS do to a mob. apply_N is the sum of an object's affects on location N.
  gear:
    wears: not barred_to(record.alignment, item.extra)
    weapon: item.slot == 16 and item.has.class
    sum:
      gear_ac_pierce: (item.apply_17 - armour_weight(item.slot) * item.pierce) / 10
      gear_ac_bash: (item.apply_17 - armour_weight(item.slot) * item.bash) / 10
      gear_ac_slash: (item.apply_17 - armour_weight(item.slot) * item.slash) / 10
      gear_ac_exotic: (item.apply_17 - armour_weight(item.slot) * item.exotic) / 10
      gear_shield: item.slot == 11
      gear_str: item.apply_1
      gear_dex: item.apply_2
      gear_hp: item.apply_13
      gear_hitroll: item.apply_18
      gear_damroll: item.apply_19
      gear_save: item.apply_20 + item.apply_21 + item.apply_22 + item.apply_23 + item.apply_24
    flags:
      affect: item.grants_a
      immune: item.grants_i
      resist: item.grants_r
      vulnerable: item.grants_v
    add:
      ac: # the default goes to every key
        default: record.gear_ac_exotic
        pierce: record.gear_ac_pierce - record.gear_ac_exotic
        bash: record.gear_ac_bash - record.gear_ac_exotic
        slash: record.gear_ac_slash - record.gear_ac_exotic
      holds_shield: record.gear_shield
      gear_str: record.gear_str
      gear_dex: record.gear_dex
      hp: max(record.gear_hp, 1 - hp)
      hitroll: record.gear_hitroll
      damroll: record.gear_damroll
      save_modifier: record.gear_save

  # How the areas are written. A fork changes the lines that differ: see docs/layouts.md.
  layout:
    family: rom
    mob:
      strings: keywords~ name~ room_line~ description~ race:rom_races~
      flags: act:flags affect:flags alignment group
      combat: level hitroll hp:dice mana:dice damage:dice attack:rom_attacks
      armour: ac_pierce ac_bash ac_slash ac_exotic
      defences: offence:flags immune:flags resist:flags vulnerable:flags
      positions: position:word default_position:word sex:word wealth
      body: form:flags parts:flags size:word material:word
    mob_entries:
      F: _:removal
      M: triggers:count ...
    object:
      strings: keywords~ name~ room_line~ material~
      values:
        - type=weapon|5 extra:flags wear:flags / class:rom_weapons value1 value2 attack:rom_attacks powers:flags
        - type=armor|9 extra:flags wear:flags / pierce:flags bash:flags slash:flags exotic:flags _
        - type:word extra:flags wear:flags / _ _ _ _ _
      costs: level _ _ _
    object_entries:
      A: location apply_{location}
      F: where:word location apply_{location} grants_{where}:flags
      E: _~ _~
    resets:
      M: _ mob max room here
      O: _ object _ room
      G: _ object max
      E: _ object max slot
      P: _ object max container here
      D: _ room
      R: _ room
    limits:
      level: -32768..32767
      hitroll: -32768..32767
      alignment: -32768..32767
      group: -32768..32767
      hp: 32767
      mana: 32767
      damage_count: 32767
      damage_sides: 32767
      damage_bonus: -32768..32767
      ac_pierce: -3276..3276
      ac_bash: -3276..3276
      ac_slash: -3276..3276
      ac_exotic: -3276..3276
      wealth: -2147483648..2147483647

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
