"""The pictures that the protos leave to an app. Each has a name, for terminals that lack the glyph."""

KITTENS = (
    "Tom", "Luna", "Milo", "Bean", "Ziggy", "Olive", "Pip", "Coco", "Felix", "Nala",
    "Socks", "Ruby", "Jazz", "Ginger", "Ash", "Dot", "Honey", "Kiwi", "Waffle", "Ivy",
)  # fmt: skip

SYMBOLS = (
    "🍎 apple", "🍌 banana", "🍇 grapes", "🍋 lemon", "🍒 cherry", "🥕 carrot", "🌽 corn", "🧀 cheese",
    "🍕 pizza", "🍰 cake", "🐶 dog", "🐱 cat", "🐸 frog", "🐷 pig", "🐝 bee", "🐢 turtle",
    "🐙 octopus", "🐳 whale", "🦊 fox", "🦉 owl", "🦀 crab", "🐍 snake", "🌵 cactus", "🌲 tree",
    "🌹 rose", "🍁 leaf", "🌙 moon", "🌞 sun", "🌈 rainbow", "🔥 fire", "💧 drop", "🌍 globe",
    "🚗 car", "🚲 bike", "🚀 rocket", "🚂 train", "🏠 house", "🔑 key", "🔔 bell", "🔨 hammer",
    "💡 bulb", "📕 book", "🎈 balloon", "🎁 gift", "🎲 die", "🎸 guitar", "🥁 drum", "🏀 ball",
    "👑 crown", "🎩 hat", "👓 glasses", "👟 shoe", "💎 gem", "💣 bomb", "👻 ghost", "🤖 robot",
    "🔒 lock",
)  # fmt: skip
