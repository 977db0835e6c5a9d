import { phrases } from "..";

/** Each line is one point, and a game's first is its aim. */
export const rules = phrases({
  none: [
    "This game was added by the operator. The table shows the moves that you can make.",
    "Este juego lo ha añadido el operador. La mesa te muestra las jugadas que puedes hacer.",
  ],
  usual: [
    "These are the usual rules. A table's options can change them.",
    "Estas son las reglas habituales. Las opciones de una mesa pueden cambiarlas.",
  ],
  dominoAim: [
    "Play out your tiles, since the pips left count against you. Over 30 you are out, though you may rejoin once. The last one in wins.",
    "Coloca tus fichas, porque los puntos que te quedan van en contra. Quien pasa de 30 queda fuera, aunque puede reengancharse una vez. Gana el último que queda.",
  ],
  dominoExpressAim: [
    "One deal of Domino: the first to play their last tile wins.",
    "Una sola mano de dominó: gana el primero que coloca su última ficha.",
  ],
  dominoPlay: [
    `You get five tiles. The highest double opens or, with none, the heaviest tile.
    Match the number at either end of the line. If you can play, you must.
    If you cannot, draw until you can. With nothing left to draw, you are passed.
    When nobody can play or draw, the fewest pips win the deal.`,
    `Recibes cinco fichas. Sale el doble más alto o, si no hay, la ficha con más puntos.
    Casa el número de uno de los dos extremos. Si puedes poner, debes hacerlo.
    Si no puedes, roba hasta poder. Si no queda qué robar, pasas.
    Si el juego se cierra, gana la mano quien menos puntos tiene.`,
  ],
  ludo: [
    `Race your four pieces home with two dice. Four play in pairs, and two or three each for themselves.
    A 5, on one die or both together, must bring a piece in. Spend each die on any piece.
    Land on a lone rival, off the safe squares, to send it back and move 20 more. Reaching home takes an exact count, and earns 10.
    Two pieces of one colour are a bridge, which nothing passes.
    Doubles roll again, and make you open a bridge. A third double sends back the piece that you last moved, unless it is off the track.`,
    `Lleva tus cuatro fichas a la meta con dos dados. Entre cuatro se juega por parejas; entre dos o tres, cada uno por su cuenta.
    Con un 5, en un dado o entre los dos, hay que sacar ficha. Cuenta cada dado con la ficha que quieras.
    Si caes sobre una rival sola, fuera de un seguro, la comes y cuentas 20. A la meta se entra con la cuenta exacta, y cuentas 10.
    Dos fichas de un color forman una barrera, que nadie pasa.
    Con dobles repites, y debes abrir barrera. El tercer doble manda a casa la última ficha que moviste, salvo que esté en el pasillo o la meta.`,
  ],
  horses: [
    `Be the first to bring your four horses home, with one die.
    One horse begins on the track. A 6 lets you bring in another, and always rolls again.
    Horses jump over anything, but cannot land on their own colour.
    Land on a rival to send it to its stable. No square of the track is safe.
    Home takes an exact count.`,
    `Lleva tus cuatro caballos a la meta antes que nadie, con un dado.
    Un caballo empieza en la pista. Con un 6 puedes sacar otro, y siempre repites.
    Los caballos saltan por encima de todo, pero no pueden caer sobre uno de su color.
    Si caes sobre un rival, lo mandas a su cuadra. En la pista no hay seguros.
    A la meta se entra con la cuenta exacta.`,
  ],
  bingo: [
    `Mark the numbers as they are called, from {balls} balls. The first full card wins.
    Buy from one to four cards, each for the stake. A card has {numbers} numbers.
    {balls, select, 90 {A line is a row.} other {A line is a row, a column, a long diagonal or the four corners.}}
    The first line takes 15% of the prizes, the first two lines on one card 25%, and the full card 60%. You need not claim them.
    Mark for yourself, or have the house do it.
    At a public table for coins, a full card within {call} balls also wins the jackpot.`,
    `Marca los números según se cantan, de {balls} bolas. Gana el primer cartón completo.
    Compra de uno a cuatro cartones, cada uno al precio de la apuesta. Un cartón tiene {numbers} números.
    {balls, select, 90 {Una línea es una fila.} other {Una línea es una fila, una columna, una diagonal o las cuatro esquinas.}}
    La primera línea se lleva el 15 % de los premios; la primera doble línea, el 25 %; y el bingo, el 60 %. No hace falta cantarlos.
    Marca tú, o deja que lo haga la casa.
    En una mesa pública con apuesta, un bingo en {call} bolas o menos se lleva también el bote.`,
  ],
  memory: [
    `Find the most pairs of kittens.
    Turn up two cards, which everyone sees.
    If they match, you keep them and go again. If not, the turn passes.
    The match ends when the table is clear.`,
    `Encuentra más parejas de gatitos que nadie.
    Destapa dos cartas, a la vista de todos.
    Si son iguales, te las quedas y repites. Si no, pasa el turno.
    La partida acaba cuando no quedan cartas.`,
  ],
  simon: [
    `Repeat a sequence of lights that grows by one each round.
    Watch the lights, and then press them in the same order. They get quicker.
    You have five seconds for each press. A wrong or late one ends the game.
    Your score is the longest sequence that you repeated, and 100 wins.`,
    `Repite una secuencia de luces que crece en una cada ronda.
    Mira las luces, y púlsalas en el mismo orden. Cada vez van más deprisa.
    Tienes cinco segundos para cada una. Si fallas o tardas, se acaba.
    Tu puntuación es la secuencia más larga que repitas, y con 100 ganas.`,
  ],
  dobble: [
    `Spot the match first, and take the most cards.
    Your card and the one in the centre share exactly one symbol. Everyone looks at once.
    The first to touch it takes the centre card, which becomes their own.
    A wrong symbol shuts you out until the next card.`,
    `Encuentra el símbolo antes que nadie, y llévate más cartas.
    Tu carta y la del centro tienen un solo símbolo en común. Todos buscan a la vez.
    El primero que lo toca se lleva la carta del centro, que pasa a ser la suya.
    Si te equivocas, esperas a la carta siguiente.`,
  ],
});
