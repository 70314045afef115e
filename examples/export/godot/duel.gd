# A game's own turn loop around the exported rules.
#
#   steelyard -r ../../rulesets/party.yaml export --to gdscript --dir rules
#   godot --headless -s duel.gd      (Godot 4)
#   godot3-server -s duel.gd         (Godot 3)
extends SceneTree

const Rules = preload("rules/party_rules.gd")


func _initialize() -> void:
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var rules = Rules.new(random)
	rules.apply_mode(Rules.MODE_PVP)

	var user = Rules.PartyCreature.new()
	var target = Rules.PartyCreature.new()
	var outcome = Rules.PartyOutcome.new()
	if rules.spawn(user, Rules.CREATURE_KNIGHT, 10) and rules.spawn(target, Rules.CREATURE_OGRE, 10):
		while rules.act(Rules.ACTION_STRIKE, user, target, outcome):
			var blow = "misses" if not outcome.let.hit else "crits" if outcome.let.boost > 1 else "hits"
			print("The %s %s for %d, which leaves %d." % [rules.creature_name(user.kind), blow, outcome.target.damage, target.hp])
			var next = target
			target = user
			user = next
	print(rules.error if rules.error != "" else "The %s wins." % rules.creature_name(target.kind))
	quit()
