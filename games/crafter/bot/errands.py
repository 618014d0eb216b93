"""What is worth doing now: the bot's knowledge of the technology tree."""

from collections.abc import Iterator
from dataclasses import dataclass

from .game import Sight
from .paths import can_dig

RECIPES = {
    "wood_pickaxe": {"wood": 1},
    "wood_sword": {"wood": 1},
    "stone_pickaxe": {"wood": 1, "stone": 1},
    "stone_sword": {"wood": 1, "stone": 1},
    "iron_pickaxe": {"wood": 1, "coal": 1, "iron": 1},
    "iron_sword": {"wood": 1, "coal": 1, "iron": 1},
}
LORE = {
    "wood": "Wood makes the table, and every tool",
    "stone": "Stone makes better tools and the furnace",
    "coal": "Coal is needed to forge iron tools",
    "iron": "Iron makes the best tools",
    "diamond": "A diamond is the rarest prize",
    "wood_pickaxe": "A wood pickaxe mines stone and coal",
    "stone_pickaxe": "A stone pickaxe mines iron",
    "iron_pickaxe": "An iron pickaxe mines diamonds",
    "table": "Tools are made at a table",
    "furnace": "Iron tools need a furnace beside the table",
}
SWORD = "A sword kills monsters sooner"
LOW = 4


@dataclass(frozen=True)
class Errand:
    """Go to the nearest `target`, face it, and do `action` until `count` has grown."""

    name: str
    target: str
    action: str
    count: str
    """An item, or an achievement."""
    words: str
    lore: str


def errands(sight: Sight) -> Iterator[Errand]:
    yield from _needs(sight)
    yield from _gathering(sight)
    yield from _making(sight)
    yield from _feats(sight)


def _needs(sight: Sight) -> Iterator[Errand]:
    has, achieved = sight.has, sight.achieved
    if has["drink"] <= LOW or ("collect_drink" not in achieved and has["drink"] < 9):
        yield Errand("drink", "water", "do", "drink", "Drink from the lake", "Water ends thirst")
    if has["food"] <= LOW or ("eat_cow" not in achieved and has["food"] < 9):
        yield Errand("eat", "cow", "do", "food", "Hunt a cow and eat it", "Meat ends hunger")
    is_tired = has["energy"] <= 2 or ("wake_up" not in achieved and has["energy"] < 8)
    if is_tired and (not sight.is_night or has["energy"] == 0):
        yield Errand("sleep", "player", "sleep", "energy", "Sleep", "Sleep ends tiredness")


def _gathering(sight: Sight) -> Iterator[Errand]:
    unmade = [RECIPES[tool] for tool in RECIPES if not sight.has[tool]]
    wanted = {
        item: sum(recipe.get(item, 0) for recipe in unmade)
        for item in ["wood", "stone", "coal", "iron"]
    }
    wanted["wood"] += 2 * bool(unmade)
    wanted["stone"] += 4 * ("place_furnace" not in sight.achieved)
    wanted["stone"] += "place_stone" not in sight.achieved
    wanted["diamond"] = 1
    for item, count in wanted.items():
        source = "tree" if item == "wood" else item
        if sight.has[item] < min(count, 9) and can_dig(sight, source):
            words = "Chop a tree for wood" if item == "wood" else f"Mine {item}"
            yield Errand(item, source, "do", item, words, LORE[item])


def _making(sight: Sight) -> Iterator[Errand]:
    has, achieved = sight.has, sight.achieved
    if "place_table" not in achieved:
        if has["wood"] >= 3:
            yield _placing("table", "grass", LORE["table"])
        return
    if "place_furnace" not in achieved and has["stone"] >= 4:
        yield _placing("furnace", "plot", LORE["furnace"])
    for tool, recipe in RECIPES.items():
        bench = "forge" if "iron" in recipe else "table"
        if not has[tool] and all(has[item] >= count for item, count in recipe.items()):
            words = f"Make the {tool.replace('_', ' ')} at the table"
            yield Errand(tool, bench, f"make_{tool}", tool, words, LORE.get(tool, SWORD))


def _feats(sight: Sight) -> Iterator[Errand]:
    has, achieved = sight.has, sight.achieved
    if "collect_sapling" not in achieved:
        lore = "A sapling can be planted"
        yield Errand("sapling", "grass", "do", "sapling", "Search the grass for a sapling", lore)
    if "place_plant" not in achieved and has["sapling"]:
        yield _placing("plant", "grass", "It grows fruit, slowly")
    if "place_stone" not in achieved and has["stone"]:
        yield _placing("stone", "grass", "Stone blocks a monster's way")
    for monster in ["zombie", "skeleton"]:
        feat = f"defeat_{monster}"
        if feat not in achieved and has["stone_sword"] and has["health"] >= 7:
            lore = "It is a feat, but it costs health"
            yield Errand(monster, monster, "do", feat, f"Fight a {monster}", lore)


def _placing(thing: str, target: str, lore: str) -> Errand:
    action = f"place_{thing}"
    return Errand(action, target, action, action, f"Place a {thing}", lore)
