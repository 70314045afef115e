# A small game to copy and make your own: `steelyard init`.
# Enemies take their stats from a level chart and their spells from a ladder,
# and crit, block and resist are soft-capped, so more of them always helps a little.
format: 1
name: starter
doc: Three heroes, three enemy roles and a dungeon, from level 1 to 30.

# The numbers to argue about. Modes, --set, the sliders and the tuner change these.
params:
  brute_hp: {value: 1.2, min: 0.5, max: 3, step: 0.05, doc: A brute's hit points as a multiple of the chart's.}
  caster_hp: {value: 0.7, min: 0.3, max: 2, step: 0.05, doc: A caster's hit points as a multiple of the chart's.}
  boss_hp: {value: 3.7, min: 1, max: 10, step: 0.1, doc: A boss's hit points as a multiple of the chart's.}
  levels_per_tier: {value: 7, min: 2, max: 15, step: 1, doc: How many levels it takes for spells to climb a tier.}
  crit_cap: {value: 50%, min: 0, max: 100%, step: 5%, doc: The chance that crit closes in on and never reaches.}
  block_cap: {value: 40%, min: 0, max: 100%, step: 5%, doc: The same for block.}
  resist_cap: {value: 60%, min: 0, max: 100%, step: 5%, doc: The same for the share of damage that resist stops.}
  crit_bonus: {value: 75%, min: 0, max: 200%, step: 5%, doc: The extra damage of a crit.}
  healing: {value: 1, min: 0, max: 2, step: 0.05, doc: A multiplier on all healing in a fight.}
  poison_chance: {value: 50%, min: 0, max: 100%, step: 5%, doc: The chance that a bite poisons.}
  rest_healing: {value: 20%, min: 0, max: 100%, step: 5%, doc: The share of hit points that a breather restores.}

modes:
  pve:
    doc: Heroes against enemies. This is the default.
  pvp:
    doc: Heroes against heroes, with less luck and less healing.
    crit_bonus: 40%
    healing: 0.5

kinds:
  element: [physical, fire, frost]

tables:
  chart:
    doc: What a hero and an ordinary enemy have at each level.
    file: chart.csv
    key: level
    beyond: extend # so that a level-30 hero can meet a level-32 enemy
  spells:
    doc: Each row becomes an action. Force multiplies the caster's power.
    csv: |
      name,       element, force, target
      ember,      fire,    1.2,   enemy
      scorch,     fire,    1.35,  enemy
      cinderfall, fire,    0.7,   enemies
      pyre,       fire,    1.6,   enemy
      sunburst,   fire,    0.85,  enemies
      nip,        frost,   1.2,   enemy
      rime,       frost,   1.35,  enemy
      sleet,      frost,   0.7,   enemies
      icefang,    frost,   1.6,   enemy
      whiteout,   frost,   0.85,  enemies

# limit(x, a) is x / (x + a): a half where the two are equal, and never quite 1.
# Each stat is set against the opponent's, so what is ample at level 5 is not at level 20.
functions:
  crit_chance(crit, block): crit_cap * limit(crit, block)
  block_chance(crit, block): block_cap * limit(block, crit)
  resisted(resist, pierce): resist_cap * limit(resist, 2 * pierce)

creatures:
  # What everyone has. The others are `like` it, and say only what differs.
  anyone:
    abstract: true
    levels: 1..30
    stats:
      crit: chart.rating[level]
      block: chart.rating[level]
      pierce: chart.rating[level]
      resist: chart.rating[level]
      accuracy: 90%
    actions: [strike]

  hero:
    abstract: true
    like: anyone
    stats:
      hp: chart.hero_hp[level]
      power: chart.hero_power[level]
      initiative: 5
  knight:
    doc: Hard to hurt.
    like: hero
    stats:
      hp: 120% * chart.hero_hp[level]
      block: 2 * chart.rating[level]
  mage:
    doc: Frail, with fire that grows with level.
    like: hero
    stats:
      hp: 85% * chart.hero_hp[level]
      crit: 2 * chart.rating[level]
    actions: [ember]
  cleric:
    doc: Heals while the mana lasts.
    like: hero
    stats:
      power: 80% * chart.hero_power[level]
    resources:
      mana: 30
    actions: # the first that is usable
      - use: mend
        when: target.hp < 50% * target.max_hp
      - strike

  enemy:
    abstract: true
    like: anyone
    stats:
      hp: chart.enemy_hp[level]
      power: chart.enemy_power[level]
      worth: 1 # multiplies its rewards
  brute:
    doc: Tough against steel and weak against spells.
    like: enemy
    stats:
      hp: brute_hp * chart.enemy_hp[level]
      resist:
        physical: 1.5 * chart.rating[level]
        default: 0.5 * chart.rating[level]
    actions: [maul]
  caster:
    doc: Frail and quick, with spells that grow with level.
    like: enemy
    stats:
      hp: caster_hp * chart.enemy_hp[level]
      initiative: 7
    actions:
      - one_of: [ember, nip]
  spider:
    doc: Weak, but its poison follows you to the next fight.
    like: enemy
    stats:
      hp: 50% * chart.enemy_hp[level]
      power: 60% * chart.enemy_power[level]
      initiative: 9
      worth: 0.5
    actions: [bite]
  boss:
    doc: A match for the whole party.
    like: enemy
    stats:
      hp: boss_hp * chart.enemy_hp[level]
      power: 130% * chart.enemy_power[level]
      actions_per_turn: 2
      worth: 5
    actions:
      - use: nip
        when: chance(1/3)
        modifier: 1 # a tier above a caster's
      - maul

actions:
  # Every attack works like this one. Each `let` is rolled once, and shows in the combat log.
  strike:
    aim: -target.hp # the weakest
    let:
      element: physical
      force: 1
      hit: chance(self.accuracy)
      crit: hit and chance(crit_chance(self.crit, target.block))
      blocked: hit and not crit and chance(block_chance(self.crit, target.block))
      boost: if(crit, 1 + crit_bonus, if(blocked, 50%, 1))
      through: 1 - resisted(target.resist[element], self.pierce)
    damage: if(hit, self.power * force * (2d6 + 3) / 10 * boost * through, 0)
  maul:
    like: strike
    aim: random
  bite:
    like: maul
    apply:
      poisoned: hit and chance(poison_chance)
  spell:
    each: spells
    like: strike
    target: row.target
    let:
      element: row.element
      force: row.force
  mend:
    target: ally
    when: target.hp < target.max_hp
    aim: -target.hp
    cost:
      mana: 10
    heal: healing * self.power * (1d6 + 14) / 10
  drink:
    target: self
    cost:
      potions: 1
    heal: healing * 40% * self.max_hp
    remove: poisoned

statuses:
  poisoned:
    turns: 3
    damage: 30% * source.power
    lasting: true

# A creature names a spell; at each use it casts one of the same class that suits its level.
ladders:
  magic:
    tier: clamp(floor(level / levels_per_tier) + modifier + pick(20% -> -1, 60% -> 0, 20% -> 1), 0, 4)
    pools:
      fire:
        0: [ember]
        1: [ember, scorch]
        2: [scorch, cinderfall]
        3: [cinderfall, pyre]
        4: [pyre, sunburst]
      frost:
        0: [nip]
        1: [nip, rime]
        2: [rime, sleet]
        3: [sleet, icefang]
        4: [icefang, whiteout]

# Variants and gear, for any creature: brute@10+elite, knight@10+plate+potion.
traits:
  elite:
    doc: A tougher enemy that pays double.
    multiply: {hp: 1.4, power: 1.2, worth: 2}
  plate:
    doc: Armour that stops blows and does nothing against spells.
    multiply:
      resist[physical]: 2.5
  keen:
    doc: A weapon that finds the gaps.
    multiply: {crit: 2, pierce: 1.5}
  potion:
    doc: One draught, which no rest brings back.
    resources:
      potions: {start: 1, consumable: true}
    actions:
      - use: drink
        when: self.hp < 30% * self.max_hp # a habit, not a rule: a player may drink sooner

groups:
  party: [knight+potion, mage, cleric]
  warband: [brute, brute, caster]
  wardens: [brute+elite, brute+elite, spider]
  nest:
    members:
      - creature: spider
        count: 1d2 + 3
  wanderers:
    doc: A random encounter.
    one_of: {nest: 3, warband: 2, brute+elite spider: 1}

rests:
  breather:
    heal: rest_healing * self.max_hp
    change:
      mana: 10

runs:
  crypt:
    doc: Three easy fights that make a hard dungeon.
    fights: [nest, warband, wardens]
    rest: breather

rewards:
  xp:
    value: target.worth * chart.xp[target.level] / fight.allies
    next_level: chart.next_level[self.level]
  gold: target.worth * (target.level + 2d6)

# What the numbers are for. `steelyard check` tests these, and `steelyard tune` solves for them.
goals:
  dungeon_curve:
    doc: The crypt starts kind, near 85%, and ends as a coin's toss. Tuning for this gave the chart's enemy_hp.
    levels: 1..30
    fight: party vs crypt
    expect:
      win: 80% - 40% * limit(level - 1, 4) .. 90% - 40% * limit(level - 1, 4)
  easy_alone:
    doc: The danger is in the run, so even its last fight is safe for a fresh party.
    levels: 5..30:5
    fight: party vs wardens
    expect:
      win: 95%..
      falls_in_round_one: ..1%
  boss_fight:
    doc: A boss is never a sure thing, and never a slog.
    levels: 5..30:5
    fight: party vs boss
    expect:
      win: 50%..90%
      rounds: 6..9
  fair_crits:
    doc: Between equals, about one attack in four is a crit.
    value: crit_chance(100, 100)
    expect:
      mean: 20%..30%
