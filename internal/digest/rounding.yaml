# Arithmetic whose last bit differs between processors unless care is taken. No built-in leans on it this hard.
# Resources are not rounded, and a replay shows each let, so every bit of those reaches the digest.
format: 1
tables:
  curve:
    key: x
    between: linear
    beyond: extend
    csv: |
      x,y
      0.1,0.7
      3.3,19.1
creatures:
  adept:
    levels: 1..20
    stats:
      hp: 30 * 1.07 ^ level + 2d7 * 1.1
      focus: ln(level + d20 / 7) * 0.3 + 0.1
    resources:
      charge:
        start: exp(level / 7)
        gain: sqrt(hp) * 0.1 + curve.y[focus] / 3
    actions:
      - one_of: {arc: 0.3 * charge + 0.7, surge: focus ^ 1.3}
  novice:
    like: adept
    stats:
      focus: mod(level * 0.37 + 0.11, 0.9) + 0.1
actions:
  arc:
    let:
      fade: exp(-self.charge / 97)
      depth: ln(self.charge + 0.3)
      swell: self.charge ^ 0.7
      bend: curve.y[self.charge]
      mixed: self.charge * 0.37 + self.focus
    heal: (fade + depth + swell + bend + mixed) / 1000
    damage: if(chance(limit(self.charge, target.focus * 9.1)), 3d6 * self.focus + 0.7, 1)
    drain: 0.3
    change:
      charge: -0.1 * exp(-self.focus) * d6 + 0.01
  surge:
    damage: 4d6kh2 * 0.7 + ln(1 + self.charge) * 1.3
    self:
      change:
        charge: self.charge ^ 0.3 * 0.1 - 0.7
