# Any hit kills, so whoever strikes first with chance p against chance q wins p / (p + q - pq).
format: 1
name: arena

params:
  aim: {value: 50%, min: 10%, max: 100%, step: 10%, doc: The hero's chance to hit.} # keep this comment
  cap: {value: 0.8, min: 0, max: 1, step: 0.1}

modes:
  hard:
    aim: 20%

tables:
  chart:
    file: chart.csv
    key: level

functions:
  crit_chance(crit, block): cap * limit(crit, block)

creatures:
  hero:
    levels: 1..3
    stats:
      hp: 10
      accuracy: aim
    actions: [strike]
  goblin:
    levels: 1..3
    stats:
      hp: 10
      accuracy: chart.accuracy[level]
      block: 100 * level
    actions: [strike]
  witch:
    like: goblin
    actions: [spark]

actions:
  strike:
    damage: if(chance(self.accuracy), 10, 0)
  spark:
    like: strike
  blaze:
    like: strike

ladders:
  magic:
    tier: if(chance(level / 4), 1, 0)
    pools:
      fire:
        0: [spark]
        1: [blaze]

traits:
  keen:
    set: {accuracy: 1}

bestiary:
  like: goblin
  level: record.level
  stats:
    accuracy: record.accuracy
  fields:
    accuracy: accuracy

goals:
  favoured:
    levels: 1..3
    fight: hero vs goblin
    expect:
      win: 65%..97%
