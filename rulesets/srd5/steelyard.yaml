# Fifth-edition fights: four heroes from level 1 to 20, and a monster for each challenge rating (CR).
#
#   steelyard -r srd5 fight party@5 vs monster@8+multiattack+recharge
#   steelyard -r srd5 --bestiary srd-monsters.csv fight party@5 vs owlbear owlbear
#
# This work includes material taken from the System Reference Document 5.1 ("SRD 5.1") by Wizards of the
# Coast LLC and available at https://dnd.wizards.com/resources/systems-reference-document. The SRD 5.1 is
# licensed under the Creative Commons Attribution 4.0 International License available at
# https://creativecommons.org/licenses/by/4.0/legalcode.
#
# Its rules are restated here as formulas, and cut down. The heroes' builds and tactics, and the
# standard monster, are Steelyard's own.
format: 1
name: srd5
doc: A fighter, a rogue, a cleric and a wizard against monsters by challenge rating, after the SRD 5.1.
max_rounds: 100
left_out: positions, range, cover and surprise

params:
  area_targets: {value: 3, min: 1, max: 8, step: 1, doc: How many creatures a fireball or a breath catches.}
  thrift: {value: 3, min: 0, max: 50, step: 1, doc: Casters keep their slots once the enemies have fewer hit points than this a level.}
  monster_hp: {value: 1, min: 0.25, max: 4, step: 0.05, doc: A multiplier on the standard monster's hit points.}
  monster_damage: {value: 1, min: 0.25, max: 4, step: 0.05, doc: A multiplier on the damage of its attacks.}

kinds:
  damage_type: [slashing, piercing, fire, radiant, force]

tables:
  levels:
    doc: For each character level, the experience to the next and what it gives. The slots are a cleric's or a wizard's.
    file: levels.csv
  monsters:
    doc: The standard monster, fitted to the SRD's. Damage is that of a round in which every attack hits.
    file: monsters.csv
    between: linear

functions:
  # Advantage and disadvantage cancel out.
  d20_with(advantage, disadvantage): if(advantage == disadvantage, d20, if(advantage, 2d20kh1, 2d20kl1))
  saves(bonus, dc): d20 + bonus >= dc
  cantrip_dice(level): 1 + (level >= 5) + (level >= 11) + (level >= 17)
  # The count of dice, and the bonus, that come near an average.
  dice_for(average, sides): max(1, floor(70% * average / ((sides + 1) / 2)))
  bonus_for(average, sides): round(average - dice_for(average, sides) * (sides + 1) / 2)

creatures:
  anyone:
    abstract: true
    stats:
      attacks: 1
      crit_from: 20
      advantage: false # on its own attacks: try fighter:advantage=1
      disadvantage: false
      evasion: false
      elusive: false

  # Humans with the standard array. Abilities are modifiers, and `prime` is that of the class's main one.
  hero:
    abstract: true
    like: anyone
    levels: 1..20
    stats:
      proficiency: levels.proficiency[level]
      improvements: min(4, floor(level / 4)) + (level >= 19) # two to the prime ability, then three to Constitution
      prime: min(5, 3 + improvements)
      con: clamp(improvements, 2, 5)
      dex: 2
      hp: hit_die + con + (level - 1) * (hit_die / 2 + 1 + con)
      to_hit: proficiency + prime
      dex_save: dex
      con_save: con
      wis_save: 1
    resources:
      initiative: {start: 0}
      bonus_action: {max: 1, gain: 1}
      reaction: {max: 1, gain: 1}
      hit_dice: level
      successes: {start: 0, max: 3}
      failures: {start: 0, max: 3}
    with: [adventurer]
    shown: [ac, to_hit, attacks, hit_dice]

  fighter:
    doc: A Champion with a greatsword, in chain mail and from level 5 in plate.
    like: hero
    left_out: [Indomitable, Remarkable Athlete]
    stats:
      hit_die: 10
      improvements: min(4, floor(level / 4)) + (level >= 6) + (level >= 14) + (level >= 19)
      ac: if(level < 5, 16, 18) + (level >= 10) # Defense is its second fighting style
      con_save: con + proficiency
      attacks: 1 + (level >= 5) + (level >= 11) + (level >= 20) # Extra Attack
      crit_from: 20 - (level >= 3) - (level >= 15)
    resources:
      second_winds: 1
      surges: (level >= 2) + (level >= 17)
    each_turn:
      heal: if(level >= 18 and hp <= max_hp / 2, 5 + con, 0) # Survivor
    shown: [ac, to_hit, attacks, hit_dice, second_winds, surges]
    actions: [greatsword]
    bonus_actions:
      - action_surge
      - use: second_wind
        when: hp <= max_hp / 2

  rogue:
    doc: Two shortswords, in leather and from level 5 in studded leather.
    like: hero
    left_out: [hiding, Thief's Reflexes, Stroke of Luck]
    stats:
      hit_die: 8
      improvements: min(4, floor(level / 4)) + (level >= 10) + (level >= 19)
      dex: prime
      ac: if(level < 5, 11, 12) + dex
      dex_save: dex + proficiency
      wis_save: 1 + if(level >= 15, proficiency, 0) # Slippery Mind
      evasion: level >= 7
      elusive: level >= 18
    resources:
      sneak_attack: {max: 1, gain: 1}
    actions: [shortsword]
    bonus_actions: [off_hand]
    reactions:
      - use: uncanny_dodge
        on: incoming
        requires: level >= 5

  caster:
    abstract: true
    like: hero
    stats:
      spell_dc: 8 + proficiency + prime
    rolls:
      lowest_slot: >-
        if(slots_1, 1, if(slots_2, 2, if(slots_3, 3, if(slots_4, 4, if(slots_5, 5,
        if(slots_6, 6, if(slots_7, 7, if(slots_8, 8, 9))))))))
      highest_slot: >-
        if(slots_9, 9, if(slots_8, 8, if(slots_7, 7, if(slots_6, 6, if(slots_5, 5,
        if(slots_4, 4, if(slots_3, 3, if(slots_2, 2, 1))))))))
    resources:
      slots_1: levels.slots_1[level]
      slots_2: levels.slots_2[level]
      slots_3: levels.slots_3[level]
      slots_4: levels.slots_4[level]
      slots_5: levels.slots_5[level]
      slots_6: levels.slots_6[level]
      slots_7: levels.slots_7[level]
      slots_8: levels.slots_8[level]
      slots_9: levels.slots_9[level]
      arcane_recovery: 0
    shown: [ac, to_hit, spell_dc, hit_dice, slots_1, slots_2, slots_3, slots_4, slots_5, slots_6, slots_7, slots_8, slots_9]
    hooks:
      - name: concentration_save
        on: hit
        from: anyone
        when: trigger.damage > 0 and (self.has.blessing or self.has.holding)
        let:
          broken: not saves(con_save, max(10, floor(trigger.damage / 2)))
        remove: {blessing: broken, holding: broken}

  cleric:
    doc: Of the Life domain, with a shield, in scale mail and from level 5 in half plate.
    like: caster
    left_out: [all but seven spells, Channel Divinity, Divine Intervention]
    stats:
      hit_die: 8
      ac: if(level < 5, 14, 15) + dex + 2
      wis_save: prime + proficiency
    resources:
      spell: {max: 1, gain: 1} # a turn with a bonus-action spell has room for only a cantrip besides
    actions:
      - use: heal
        requires: level >= 11
        when: target.hp < target.max_hp / 3
      # While anyone is down it keeps to its cantrip, so that Healing Word can follow.
      - use: bless
        when: not count(fallen_allies) and fight.allies > 1 and sum(enemies, member.hp) > thrift * level
      - use: flame_strike
        requires: level >= 9
        when: not count(fallen_allies) and fight.enemies > 1 and sum(enemies, member.hp) > thrift * level
      - use: guiding_bolt
        when: not count(fallen_allies) and self.has.armed and highest_slot > 1 and sum(enemies, member.hp) > thrift * level
      - sacred_flame
    bonus_actions:
      - healing_word
      - use: spiritual_weapon
        when: sum(enemies, member.hp) > thrift * level
      - spiritual_strike

  wizard:
    doc: An evoker, who has spent a slot on Mage Armor.
    like: caster
    left_out: [all but seven spells, Overchannel, Spell Mastery]
    stats:
      hit_die: 6
      ac: 13 + dex
      wis_save: 1 + proficiency
      empowered: if(level >= 10, prime, 0) # Empowered Evocation
    resources:
      slots_1: levels.slots_1[level] - 1
      arcane_recovery: 1
    actions:
      - use: hold_monster
        requires: level >= 9
        when: fight.enemies == 1 and fight.allies > 1 and target.hp > 2 * thrift * level
      - use: fireball
        requires: level >= 5
        when: fight.enemies > 1 and sum(enemies, member.hp) > thrift * level
      - use: burning_hands
        when: fight.enemies > 1 and level < 5 and sum(enemies, member.hp) > thrift * level
      - use: scorching_ray
        requires: level >= 3
        when: sum(enemies, member.hp) > thrift * level
      - fire_bolt
    reactions:
      - use: shield
        on: incoming

  monster:
    doc: The SRD's typical monster of a challenge rating, which is its level.
    like: anyone
    levels: 0..30
    stats:
      hp: max(1, round(monster_hp * monsters.hp[level]))
      ac: round(monsters.ac[level])
      to_hit: round(monsters.to_hit[level])
      xp: round(monsters.xp[level])
      initiative: 1
      dex_save: round(0.9 + 0.23 * level)
      wis_save: round(-0.3 + 0.44 * level)
      failures: 3 # of death saves: one that falls is dead
      hit_dice: 0
      multiattack: false
      attacks: if(not multiattack, 1, if(level < 10, 2, 3))
      blow: monster_damage * monsters.damage[level] / attacks
      damage_die: if(blow < 3, 2, if(blow < 8, 4, 6))
    rolls:
      dice: (dice_for(blow, damage_die))d(damage_die)
      damage: dice + bonus_for(blow, damage_die)
    with: {rolls_initiative: true}
    shown: [ac, to_hit, attacks, damage, dex_save, wis_save, xp]
    actions: [attack]

actions:
  # Attacks.
  attack_roll:
    abstract: true
    tags: [attack]
    aim: -target.hp
    let:
      advantage: (self.advantage or target.has.guided or target.has.held) and not target.elusive
      melee: true
      roll: d20_with(advantage, self.disadvantage != 0)
      over: roll + self.to_hit - target.ac
      hit: roll >= self.crit_from or roll > 1 and over >= 0
      crit: roll >= self.crit_from or hit and melee and target.has.held
      narrow: hit and roll < self.crit_from and over < 5 # so that Shield would stop it
      times: 1 + crit # that the dice are rolled
    remove: guided
  attack:
    like: attack_roll
    aim: random
    repeat: self.attacks
    damage: if(hit, self.damage + if(crit, self.dice, 0), 0)
  greatsword:
    like: attack_roll
    repeat: self.attacks
    type: slashing
    damage: if(hit, (2 * times)d6ro<=2 + self.prime, 0) # Great Weapon Fighting
  shortsword:
    like: attack_roll
    let:
      sneak: hit and self.sneak_attack and if(self.disadvantage, advantage and fight.allies > 1, advantage or fight.allies > 1)
      sneak_dice: if(sneak, ceil(self.level / 2), 0)
      bonus: self.prime
    type: piercing
    damage: if(hit, (times * (1 + sneak_dice))d6 + bonus, 0)
    self:
      change: {sneak_attack: -sneak}
  off_hand:
    like: shortsword
    cost: {bonus_action: 1}
    let: {bonus: 0}
  spell_attack:
    abstract: true
    like: attack_roll
    let: {melee: false}

  # Areas: one roll of damage, and a Dexterity save for half.
  area:
    abstract: true
    target: enemies
    target_count: area_targets
    aim: random
    let:
      dc: self.spell_dc
      saved: not target.has.held and saves(target.dex_save, dc)
      share: if(saved, 50%, 1) - if(target.evasion, 50%, 0)
    type: fire
    damage: share * blast

  # The fighter's and the rogue's.
  action_surge:
    target: self
    cost: {surges: 1}
    then: greatsword
  second_wind:
    target: self
    cost: {second_winds: 1, bonus_action: 1}
    heal: 1d10 + self.level
  uncanny_dodge:
    target: self
    when: trigger.has.attack and trigger.damage > 0
    cost: {reaction: 1}
    lessen: ceil(trigger.damage / 2)

  # The cleric's. Each healing spell has Disciple of Life's 2 and the slot's level on top.
  sacred_flame:
    aim: -target.hp
    let:
      saved: not target.has.held and saves(target.dex_save, self.spell_dc)
    type: radiant
    damage: if(saved, 0, (cantrip_dice(self.level))d8)
  bless:
    target: allies
    target_count: 3
    requires: not count(allies, member.has.blessing)
    cost:
      slots_1: 1
      spell: 1
    apply: blessed
    self: {apply: blessing}
  guiding_bolt:
    like: spell_attack
    cost:
      slots[self.highest_slot]: 1
      spell: 1
    type: radiant
    damage: if(hit, (times * (3 + self.highest_slot))d6, 0)
    apply: {guided: hit}
  healing_word:
    target: fallen_ally
    when: target.failures < 3 # not one who died in an earlier fight
    aim: target.failures
    cost:
      slots[self.lowest_slot]: 1
      spell: 1
      bonus_action: 1
    let: {slot: self.lowest_slot}
    revive: true
    heal: if(self.level >= 17, 4 * slot, (slot)d4) + self.prime + 2 + slot - 1 # revive gave the first point
  spiritual_weapon:
    target: self
    requires: self.bonus_action and not self.has.armed # its first strike is what takes the bonus action
    cost: {slots_2: 1, spell: 1}
    apply: armed
  spiritual_strike:
    like: attack_roll
    requires: self.has.armed
    cost: {bonus_action: 1}
    type: force
    damage: if(hit, (times)d8 + self.prime, 0)
  flame_strike:
    like: area
    requires: self.highest_slot >= 5
    once:
      blast: (self.highest_slot - 1)d6
      glare: 4d6
    cost:
      slots[self.highest_slot]: 1
      spell: 1
    type: null
    damage: {fire: share * blast, radiant: share * glare}
  heal:
    target: ally
    aim: -target.hp
    requires: self.highest_slot >= 6
    cost:
      slots[self.highest_slot]: 1
      spell: 1
    heal: 10 + 10 * self.highest_slot + 2 + self.highest_slot

  # The wizard's.
  fire_bolt:
    like: spell_attack
    type: fire
    damage: if(hit, (times * cantrip_dice(self.level))d10 + self.empowered, 0)
  burning_hands:
    like: area
    target_count: min(2, area_targets)
    once:
      blast: (2 + self.highest_slot)d6 + self.empowered
    cost:
      slots[self.highest_slot]: 1
  fireball:
    like: area
    requires: self.highest_slot >= 3
    once:
      blast: (5 + self.highest_slot)d6 + self.empowered
    cost:
      slots[self.highest_slot]: 1
  scorching_ray:
    like: spell_attack
    requires: self.highest_slot >= 2
    cost:
      slots[self.highest_slot]: 1
    repeat: 1 + self.highest_slot
    type: fire
    damage: if(hit, (2 * times)d6, 0)
  hold_monster:
    requires: not count(enemies, member.has.held)
    cost: {slots_5: 1}
    let:
      paralysed: not saves(target.wis_save, self.spell_dc)
    apply: {held: paralysed}
    self:
      apply: {holding: paralysed}
  shield:
    target: self
    when: trigger.narrow
    cost:
      slots[self.lowest_slot]: 1
      reaction: 1
    apply: shielded
    cancel: true

  # Monsters'.
  breath:
    like: area
    cost: {breaths: 1}
    once:
      blast: (round((13.5 + 3.06 * self.level) / 3.5))d6
    let:
      dc: round(10.8 + 0.52 * self.level)
  legendary_attack:
    like: attack
    cost: {legendary_actions: 1}
    repeat: 1

statuses:
  # A spell that needs concentration is two statuses: the caster's, and its targets', which goes with it.
  blessing:
    turns: 10
    hooks:
      - {on: ended, name: bless_ends, target: allies, remove: blessed}
  blessed:
    add: {to_hit: d4, dex_save: d4, con_save: d4, wis_save: d4}
  holding:
    turns: 10
    hooks:
      - {on: ended, name: hold_ends, target: enemies, remove: held}
  held:
    doc: Paralysed, with a Wisdom save at the end of each of its turns.
    skip: true
    tick: turn_end
    remove:
      held: saves(self.wis_save, source.spell_dc)
    hooks:
      - {on: ended, name: breaks_free, target: enemies, remove: holding}
  shielded:
    turns: 1
    expire: turn_start
    add: {ac: 5}
  guided:
    doc: The next attack on it has advantage.
    turns: 2
    tick: round_end
  armed:
    doc: It has a spiritual weapon.
    turns: 10

traits:
  adventurer:
    doc: Rolls initiative for each fight, and makes death saves.
    hooks:
      - name: roll_initiative
        on: fight_start
        change:
          initiative: d20 + dex - initiative
      - name: drops
        on: falling
        let:
          killed: trigger.overkill >= max_hp
        change:
          successes: -successes
          failures: if(killed, 3, -failures)
        leave: killed
    while_fallen:
      let:
        dying: successes < 3 and failures < 3
        roll: if(dying, d20, 0)
        failed: if(roll == 1, 2, dying and roll < 10)
      revive: roll == 20
      change:
        successes: roll >= 10
        failures: failed
      leave: failures + failed >= 3

  rolls_initiative:
    doc: Every monster has it. An audit takes it off, and tosses a coin.
    add: {initiative: d20}
  multiattack:
    doc: The same damage in two attacks, or from CR 10 in three.
    set: {multiattack: true}
  recharge:
    doc: A fiery breath in place of its attacks, which recharges on a 5 or 6.
    resources:
      breaths: {max: 1, gain: d6 >= 5}
    actions: [breath]
  legendary:
    doc: Multiattack, three more attacks a round after others' turns, and three saves a day that cannot fail.
    set: {multiattack: true}
    resources:
      legendary_actions: {max: 3, gain: 3}
      resistances: 3
    reactions:
      - use: legendary_attack
        on: turn_end
        of: [ally, enemy]
    hooks:
      - name: legendary_resistance
        on: incoming
        when: trigger.paralysed
        cost: {resistances: 1}
        cancel: true

groups:
  party: [fighter, rogue, cleric, wizard]
  pair:
    doc: Two monsters that make a hard fight for a party of its level, which is far stronger from level 5.
    members:
      - creature: monster+multiattack
        count: 2
        level: if(level < 5, level / 2, level - 1)

rests:
  short:
    doc: An hour. All but the dead get up, and spend hit dice while none of the healing would be wasted on average.
    let:
      spent: if(self.hit_dice, min(self.hit_dice, floor((self.max_hp - self.hp) / ((self.hit_die + 1) / 2 + self.con))), 0)
    revive: self.failures < 3
    heal: if(spent, (spent)d(self.hit_die) + spent * self.con, 0)
    change:
      hit_dice: -spent
      second_winds: 1
      surges: 2
      # Arcane Recovery, once a day: half the wizard's level in slots, none above the 5th.
      slots[min(5, ceil(self.level / 2))]: self.arcane_recovery
      slots[max(1, ceil(self.level / 2) - 5)]: self.arcane_recovery and self.level > 10
      arcane_recovery: -1
  long:
    doc: A night. It brings back everything but half of the hit dice, and not the dead.
    revive: self.failures < 3
    heal: self.max_hp
    change:
      hit_dice: max(1, floor(self.level / 2))
      second_winds: 1
      surges: 2
      slots: 4
      arcane_recovery: 1

runs:
  day:
    doc: Six fights and two short rests.
    fights: [pair, pair, short, pair, pair, short, pair, pair]

rewards:
  xp:
    value: target.xp / fight.allies
    next_level: levels.next_level[clamp(floor(self.level), 1, 20)]

# A sheet with the columns Name, CR, XP, AC, Hit Points, To Hit, Damage and Attacks.
bestiary:
  like: monster
  name_column: Name
  level: record.cr
  levels: 0..30:0.125 # so that CR 1/8, 1/4 and 1/2 are fought too
  left_out:
    all that it does but its first attack, which is all the sheet has: record.has.damage
    all that it does, since the sheet gives it no attack: not record.has.damage
  stats:
    hp: max(1, record.hit_points)
    ac: record.ac
    xp: record.xp
    to_hit: record.to_hit
    attacks: record.attacks
  rolls:
    dice: record.damage_dice
    damage: record.damage
  defaults: {to_hit: 0, damage: 0, damage_dice: 0, attacks: 1}
  with:
    multiattack: record.attacks > 1
  roles: [multiattack]
  ignore: [rolls_initiative]

  # What audit compares with the standard monster, and relevel writes back.
  fields:
    hit_points:
      standard: (dice_for(hp, 8))d8 + bonus_for(hp, 8)
      min: round(50% * hp) - 2
      max: round(175% * hp) + 2
      offset: multiply
    ac: {standard: ac, min: ac - 5, max: ac + 5}
    to_hit: {standard: to_hit, min: to_hit - 3, max: to_hit + 3}
    attacks: {standard: attacks, compare: none, offset: multiply}
    damage:
      standard: damage
      min: floor(blow / 3)
      max: ceil(2 * blow)
      offset: multiply
    xp: {standard: xp, offset: multiply}
  doubts:
    the sheet gives it no attack: mean(damage) == 0
  reward: xp
  tolerance: max(1, level / 3)

goals:
  bounded_accuracy:
    doc: At every level, a hero hits a monster of that CR about two times in three.
    levels: 1..20
    value: d20 + self.to_hit >= target.ac
    self: fighter
    target: monster
    expect:
      mean: 55%..75%
  fair_fight:
    doc: A monster whose CR is the party's level is no threat to its life.
    levels: 2..20:6
    fight: party vs monster+multiattack
    expect:
      win: 99%..
  dragon:
    doc: A legendary monster three CR up is winnable, and often ends with somebody down.
    levels: 8..20:6
    fight: party vs monster@(level + 3)+legendary+recharge
    expect:
      win: 70%..99%
      casualty: 30%..
  long_day:
    doc: Six fights that are each safe make a day that is not.
    levels: 10
    fight: party vs day
    expect:
      win: 75%..95%
