import { phrases } from "..";

export const memory = phrases({
  card: ["Card {card}", "Carta {card}"],
  faceUp: ["Card {card}: the kitten {kitten}", "Carta {card}: el gatito {kitten}"],
  left: ["Pairs left", "Parejas por encontrar"],
  why: ["The most pairs win.", "Gana quien encuentra más parejas."],
});

export const kittens = phrases({
  crown: ["with a crown", "con corona"],
  glasses: ["in glasses", "con gafas"],
  bowTie: ["in a bow tie", "con pajarita"],
  topHat: ["in a top hat", "con chistera"],
  pirate: ["dressed as a pirate", "pirata"],
  flower: ["with a flower", "con una flor"],
  chef: ["in a chef's hat", "cocinero"],
  fish: ["with a fish", "con un pez"],
  sleepy: ["in a nightcap", "dormilón"],
  headphones: ["in headphones", "con auriculares"],
  partyHat: ["in a party hat", "con gorro de fiesta"],
  scarf: ["in a scarf", "con bufanda"],
  sunglasses: ["in sunglasses", "con gafas de sol"],
  yarn: ["with a ball of wool", "con un ovillo"],
  wizard: ["in a wizard's hat", "mago"],
  moustache: ["with a moustache", "con mostacho"],
  bell: ["with a bell", "con cascabel"],
  cap: ["in a cap", "con gorra"],
  butterfly: ["with a butterfly", "con una mariposa"],
  heart: ["in love", "enamorado"],
});
