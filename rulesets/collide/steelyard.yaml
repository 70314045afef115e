# Abilities from level, as in Worlds Collide, the Final Fantasy VI randomizer.
# A monster's script names abilities. At each use, a ladder swaps one for an ability
# of the same class that suits the monster's level: `steelyard scale Fire --level 40`.
format: 1
name: collide
doc: Sixteen monsters whose abilities, level and hit points scale, as in Worlds Collide.
left_out: [the active-time gauge and rows, statuses, the conditions in scripts, a boss's helpers and other parts]

# Each doc starts with the randomizer's flags. The defaults are those of races: -lsced 2 -hmced 2 -xgced 2 -ase 2 -msl 40 -be.
params:
  ability_factor: {value: 2, min: 0.5, max: 5, step: 0.5, doc: "-ase or -asr. Abilities climb a tier every ability_factor + 3 levels."}

  # Three scales: the level, hit points and MP, and experience and gold.
  progress: {value: 10, min: 0, max: 500, step: 1, doc: "What the -ls flag counts: the party's level, things achieved, or minutes. It sets the level of a creature without @."}
  level_factor: {value: 2, min: 0.5, max: 10, step: 0.5, doc: "-lsa, -lsh, -lsce, -lsced, -lsc, -lsbd or -lst. Levels for each step of progress."}
  level_by_time: {value: 0, min: 0, max: 1, step: 1, doc: "-lst. Whether progress is minutes, which the factor divides."}
  level_scaling: {value: 1, min: 0, max: 1, step: 1, doc: "Whether there is an -ls flag. Without one, a monster has its original level."}

  hp_mp_progress: {value: -1, min: -1, max: 500, step: 1, doc: "What the -hm flag counts, or -1 for the same as the level's."}
  hp_mp_factor: {value: 2, min: 0.5, max: 10, step: 0.5, doc: "-hma, -hmh, -hmce, -hmced, -hmc, -hmbd or -hmt. The factor for hit points and MP."}
  hp_mp_by_time: {value: 0, min: 0, max: 1, step: 1, doc: "-hmt. Whether its progress is minutes, which the factor divides."}
  hp_mp_scaling: {value: 1, min: 0, max: 1, step: 1, doc: "Whether there is an -hm flag. Without one, hit points and MP are not scaled."}

  xp_gp_progress: {value: -1, min: -1, max: 500, step: 1, doc: "What the -xg flag counts, or -1 for the same as the level's."}
  xp_gp_factor: {value: 2, min: 0.5, max: 10, step: 0.5, doc: "-xga, -xgh, -xgce, -xgced, -xgc, -xgbd or -xgt. The factor for experience and gold."}
  xp_gp_by_time: {value: 0, min: 0, max: 1, step: 1, doc: "-xgt. Whether its progress is minutes, which the factor divides."}
  xp_gp_scaling: {value: 1, min: 0, max: 1, step: 1, doc: "Whether there is an -xg flag. Without one, experience and gold are not scaled."}

  max_level: {value: 40, min: 3, max: 99, step: 1, doc: "-msl. The highest that each scale reaches."}
  boss_experience: {value: 1, min: 0, max: 1, step: 1, doc: "-be. Whether bosses pay experience."}
  steps: {value: 3200, min: 0, max: 320000, step: 100, doc: "Steps walked, for Step Mine."}
  # Switches, which the modes set.
  scale_abilities: {value: 1, min: 0, max: 1, step: 1, doc: Whether abilities are swapped at all.}
  random_abilities: {value: 0, min: 0, max: 1, step: 1, doc: Whether they come from the random pool.}

modes:
  element: {scale_abilities: 1, random_abilities: 0, doc: "-ase. An ability keeps its class. This is the default."}
  random: {scale_abilities: 1, random_abilities: 1, doc: "-asr. An ability keeps its modifier and is drawn from the random pool."}
  vanilla: {scale_abilities: 0, doc: Nothing is swapped.}

kinds:
  element: [none, fire, ice, bolt, poison, wind, pearl, earth, water]
  class: [non_elemental, tek, cure, random, special] # and the elements
  hit_rule: [always, roll, roll_then_stamina, level_divisible]

tables:
  classes:
    doc: The class and tier modifier of each ability that is swapped.
    file: classes.csv
  pools:
    doc: The abilities of each class at each tier.
    file: pools.csv
    key: [class, tier, ability]
  specials:
    doc: A Special's 16 tiers. The modifier is the offset of a monster whose original Special is that one.
    file: specials.csv
  abilities:
    doc: Each row becomes an action that is like its kind.
    file: abilities.csv
    empty: 0
  monsters:
    doc: Original figures. Under an element, 2 is weak, 0 is immune and -1 absorbs.
    file: monsters.csv
  heroes:
    doc: Ours, for the reference heroes.
    file: heroes.csv
    key: level
    between: linear
    beyond: clamp

functions:
  jitter(): pick(10% -> -2, 25% -> -1, 35% -> 0, 25% -> 1, 5% -> 2)
  base_tier(level): min(8, floor(level / (ability_factor + 3)))
  scale_pace(factor, by_time): if(by_time, 1 / factor, factor)
  scale_level(): clamp(floor(progress * scale_pace(level_factor, level_by_time)), 3, max_level)
  # Another scale goes by its own progress if it has one. A level given with @ may take it past the maximum.
  other_scale(own_progress, shared_progress, pace, top): if(own_progress < 0, clamp(floor(shared_progress * pace), 3, top), clamp(floor(own_progress * pace), 3, max_level))
  rescale(original, original_level, level): if(original <= original_level, original, min(65535, floor(original / original_level) * level))

  magic(power, level, magic_power): 4 * power + floor(level * (magic_power + floor(magic_power / 2)) * power / 32)
  physical(power, level, vigor): floor(level * level * (4 * power + vigor) / 256)
  split(amount, targets, no_split): if(targets > 1 and not no_split, floor(amount / 2), amount)
  varied(amount): floor(amount * randint(224, 255) / 256) + 1
  defended(amount, defence): floor(amount * (255 - defence) / 256) + 1
  hit_chance(rate, magic_block): min(1, floor(rate * clamp(256 - 2 * magic_block, 1, 255) / 256) / 100)
  lands(rule, rate, magic_block, stamina): rule == always or chance(hit_chance(rate, magic_block) * if(rule == roll_then_stamina, 1 - stamina / 128, 1))
  # Of two elements, one that is absorbed or resisted counts before a weakness.
  combined(a, b): if(min(a, b) < 1, min(a, b), max(a, b))

ladders:
  abilities:
    when: scale_abilities
    abilities: classes
    pools: pools
    class: if(random_abilities and class != cure, random, class)
    tier: clamp(base_tier(level) + modifier + jitter(), 0, 11)
  specials:
    when: scale_abilities
    abilities: specials
    pools: specials
    tier: clamp(min(11, floor(level / 4)) + modifier + jitter(), 0, 15)

actions:
  ability:
    each: abilities
    like: row.kind

  # What the kinds have in common. Each says what its amount is.
  spell:
    abstract: true
    target: row.target
    aim: random
    # A cost that comes from `once` is not checked beforehand, so a monster short of MP loses the cast.
    once:
      price: row.mp
    cost:
      mp: price
    let:
      hit: lands(row.hit_rule, row.hit_rate, target.magic_block, target.stamina)
      base: split(magic(row.power, self.level, self.magic_power), action.targets, row.no_split)
  harm:
    abstract: true
    like: spell
    let:
      affinity: combined(target.affinity[row.element], target.affinity[row.second_element])
      effect: if(hit, clamp(trunc(amount * affinity), -9999, 9999), 0)
    damage: effect
    heal: if(affinity < 0, -effect, 0)
  magic:
    abstract: true
    like: harm
    let:
      amount: defended(varied(base), target.magic_defence)
  piercing_magic:
    abstract: true
    like: harm
    let:
      amount: varied(base)
  physical:
    abstract: true
    like: harm
    let:
      base: split(physical(row.power, self.level, self.vigor), action.targets, row.no_split)
      amount: defended(varied(base), target.defence)
  fractional:
    abstract: true
    like: harm
    let:
      amount: floor(target.hp * row.power / 16)
  fixed:
    abstract: true
    like: harm
    let:
      amount: row.power
  hp_drain:
    abstract: true
    like: magic
    drain: 100%
  mp_damage:
    abstract: true
    like: spell
    let:
      amount: if(hit, min(target.mp, defended(varied(base), target.magic_defence)), 0)
    change:
      mp: -amount
  mp_drain:
    abstract: true
    like: mp_damage
    self:
      change:
        mp: amount
  heal:
    abstract: true
    like: spell
    aim: -target.hp / target.max_hp
    heal: min(9999, varied(base))

  # The rows that need more than their kind gives.
  Fallen One:
    let:
      amount: target.hp - 1
  Flare Star:
    let:
      amount: floor(row.power * target.level / action.targets)
  Step Mine:
    let:
      amount: floor(steps / row.power)
  Stone:
    let:
      amount: defended(varied(base), target.magic_defence) * if(self.level == target.level, 8, 1)
  Launcher:
    repeat: 8
  Pearl Wind:
    heal: min(9999, self.hp)
  L.4 Flare:
    let:
      hit: mod(target.level, 4) == 0
  L? Pearl:
    once:
      gold_digit: randint(0, 9)
    let:
      hit: gold_digit > 0 and mod(target.level, gold_digit) == 0
  Poison Frog:
    aliases: [Pois. Frog]

  Battle:
    doc: The plain attack.
    aim: random
    let:
      hit: chance(hit_chance(self.hit_rate, target.magic_block))
      multiplier: if(hit and chance(1/32), 2, 1)
      base: floor(physical(self.battle_power, self.level, self.vigor) * multiplier)
    damage: if(hit, min(9999, defended(varied(base), target.defence)), 0)
  special_tier:
    each: specials
    like: Battle
    let:
      multiplier: row.multiplier
  Special x1.5:
    aliases: [Special]
  Nothing:
    doc: A wait. It also stands for the script's abilities that do no damage, such as Net and Muddle.
    target: self

creatures:
  monster:
    each: monsters
    levels: 3..99
    level: if(level_scaling, max(3, scale_level() + randint(-1, 2)), row.level) # unless it is given with @
    stats:
      scale: floor(mean(level)) # the level's scale, or the level that was given
      # A level that was given stands for the point in the game at which the level's scale gets there.
      progress_made: if(scale == if(level_scaling, scale_level(), row.level), progress, scale / scale_pace(level_factor, level_by_time))
      hp_mp_scale: other_scale(hp_mp_progress, progress_made, scale_pace(hp_mp_factor, hp_mp_by_time), max(scale, max_level))
      xp_gp_scale: other_scale(xp_gp_progress, progress_made, scale_pace(xp_gp_factor, xp_gp_by_time), max(scale, max_level))
      # The randomizer changes these two for each boss, below, before it scales them.
      unscaled_hp: row.hp
      boss_xp_a_level: row.xp / row.level
      unscaled_xp: if(boss_experience, round(boss_xp_a_level * row.level), row.xp)
      hp: if(hp_mp_scaling, rescale(unscaled_hp, row.level, hp_mp_scale), unscaled_hp)
      xp: if(xp_gp_scaling, rescale(unscaled_xp, row.level, xp_gp_scale), unscaled_xp)
      gold: if(xp_gp_scaling, rescale(row.gold, row.level, xp_gp_scale), row.gold)
      magic_power: row.magic_power
      battle_power: row.battle_power
      vigor: randint(56, 63)
      defence: row.defence
      magic_defence: row.magic_defence
      hit_rate: row.hit_rate
      magic_block: row.magic_block
      stamina: 32
      initiative: row.speed
      affinity:
        none: 1
        fire: row.fire
        ice: row.ice
        bolt: row.bolt
        poison: row.poison
        wind: row.wind
        pearl: row.pearl
        earth: row.earth
        water: row.water
    resources:
      mp:
        max: if(hp_mp_scaling, rescale(row.mp, row.level, hp_mp_scale), row.mp)

  # Scripts and counters. Each line of a script is as likely as the next, and is worth a weight of 3.
  Whelk (shell):
    aliases: [Whelk]
    stats: {boss_xp_a_level: 10}
    actions: [Nothing]
    reactions:
      - on: attacked
        use: Mega Volt
        modifier: 1 # a slot's modifier replaces the ability's own
  Whelk (Head):
    stats: {boss_xp_a_level: 10}
    actions:
      - one_of: {Battle: 2, Special: 1}
  Marshal:
    stats: {unscaled_hp: 4 * row.hp, boss_xp_a_level: 80}
    actions:
      - one_of: {Battle: 10, Special x2: 2, Nothing: 3}
  Vargas:
    stats: {unscaled_hp: floor(row.hp / 2), boss_xp_a_level: 90}
    actions:
      - one_of: {Battle: 12, Special: 3, Gale Cut: 3}
  TunnelArmr:
    stats: {unscaled_hp: 3 * row.hp, boss_xp_a_level: 105}
    actions:
      - one_of: {Battle: 3, Fire: 3, Special x2: 2, Bolt: 2, Tek Laser: 1, Poison: 1}
    reactions:
      - on: attacked
        one_of: {Battle: 1, Nothing: 2}
  Leader:
    stats: {unscaled_hp: 4 * row.hp, boss_xp_a_level: 90}
    actions:
      - one_of: {Battle: 2, Special: 1}
        modifier: 1
    reactions:
      - on: attacked
        one_of: {Special: 1, Nothing: 2}
        modifier: 1
  Piranha:
    stats: {unscaled_hp: 3 * row.hp, boss_xp_a_level: 0}
    actions:
      - one_of:
          Battle: 2
          Special: {weight: scale_abilities, modifier: 1} # the randomizer adds this
  Rizopas:
    stats: {unscaled_hp: 3 * row.hp, boss_xp_a_level: 105}
    actions:
      - one_of: {Battle: 4, Ice: 2, Special: 1, Mega Volt: 1, El Nino: 1}
  GhostTrain:
    stats: {unscaled_hp: 2 * row.hp, boss_xp_a_level: 110}
    actions:
      - one_of: {Battle: 5, Special x2: 3, Acid Rain: 2, Scar Beam: 1, Nothing: 4}
    reactions:
      - on: attacked
        one_of: {Special x2: 1, Nothing: 2}
  Kefka (Narshe):
    aliases: [Kefka]
    stats: {unscaled_hp: 2 * row.hp, boss_xp_a_level: 115}
    actions:
      - one_of: {Battle: 6, Poison: 1, Ice 2: 1, Bolt: 1, Drain: 1, Ice: 1, Nothing: 1}
  Shiva:
    stats: {unscaled_hp: 2 * row.hp, boss_xp_a_level: 125}
    actions:
      - one_of: {Ice: 3, Ice 2: 2, Blizzard: 1, Nothing: 3}
    reactions:
      - on: attacked
        one_of: {Ice: 2, Nothing: 4}
  Ifrit:
    stats: {unscaled_hp: 2 * row.hp, boss_xp_a_level: 125}
    actions:
      - one_of: {Battle: 2, Fire 3: 3, Fire: 2, Blaze: 1, Fire 2: 1}
    reactions:
      - on: attacked
        one_of: {Fire: 2, Nothing: 4}
  FlameEater:
    stats: {boss_xp_a_level: 140}
    actions:
      - one_of: {Fire: 4, Fire Ball: 3, Fire 2: 2, Fire 3: 1, Nothing: 26}
    reactions:
      - on: attacked
        one_of: {Quartr: 2, Flare: 1, Fire 2: 1, Nothing: 2}
  Air Force:
    stats: {boss_xp_a_level: 125}
    actions:
      - one_of: {WaveCannon: 3, Tek Laser: 3, Diffuser: 1, Nothing: 2}
  Nerapa:
    stats: {unscaled_hp: 2 * row.hp, boss_xp_a_level: 120}
    actions:
      - one_of: {Battle: 5, Fire 2: 2, Fire Ball: 1, Fire 3: 1, Nothing: 15}
    reactions:
      - on: attacked
        one_of: {Battle: 1, Nothing: 2}
  AtmaWeapon:
    stats: {boss_xp_a_level: 200}
    actions:
      - one_of: {Battle: 5, Flare Star: 3, Fire 2: 3, Quartr: 2, Blaze: 2, Special x2: 2, Flare: 2, Rasp: 1, W Wind: 1, Bio: 1, Quake: 1, Meteo: 1, Nothing: 9}
    reactions:
      - on: attacked
        one_of: {Flare: 1, Nothing: 2}

  # Reference heroes, which are ours. Their abilities are never swapped.
  hero:
    abstract: true
    levels: 1..99
    level: scale_level()
    ladders: []
    stats:
      hp: heroes.hp[level]
      magic_power: 20
      battle_power: 40
      vigor: 60
      defence: 100
      magic_defence: 90
      hit_rate: 150
      magic_block: 10
      stamina: 32
      initiative: 38
      affinity: 1
    resources:
      mp:
        max: floor(heroes.mp[level])
  fighter:
    doc: A hero who only attacks.
    like: hero
    stats:
      battle_power: 70
      defence: 130
    actions: [Battle]
  mage:
    doc: A hero who casts the best Bolt for the level, or Flare where bolt is of no use.
    like: hero
    stats:
      hp: 85% * heroes.hp[level]
      magic_power: 40
      magic_defence: 120
    actions:
      - use: Bolt 3
        when: level >= 35 and mp >= 53 and target.affinity[bolt] > 0
      - use: Bolt 2
        when: level >= 18 and mp >= 22 and target.affinity[bolt] > 0
      - use: Bolt
        when: mp >= 6 and target.affinity[bolt] > 0
      - use: Flare
        when: level >= 18 and mp >= 45
      - Battle
  healer:
    doc: A hero who cures anyone under half health.
    like: hero
    actions:
      - use: Cure 3
        when: level >= 35 and mp >= 40 and target.hp < target.max_hp / 2
      - use: Cure 2
        when: level >= 18 and mp >= 25 and target.hp < target.max_hp / 2
      - use: Cure
        when: mp >= 5 and target.hp < target.max_hp / 2
      - Battle

groups:
  party: [fighter, mage, healer]

rewards:
  xp: target.xp
  gold: target.gold

goals:
  a_tier_every_five_levels:
    doc: The published pace at factor 2, which tops out at level 40.
    levels: 5..60:5
    value: base_tier(level)
    set: {ability_factor: 2}
    expect:
      mean: min(8, level / 5)..min(8, level / 5)
  scaled_boss_keeps_up:
    doc: Ours. With its abilities scaled, a boss stays a real fight from its own level to the cap.
    levels: 20..40:5
    fight: party vs Ifrit
    modes: element
    expect:
      win: 35%..75%
  vanilla_boss_falls_behind:
    doc: Ours. With only its level scaled, it does not.
    levels: 30..40:5
    fight: party vs Ifrit
    modes: vanilla
    expect:
      win: 90%..
