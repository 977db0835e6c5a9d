import { phrases } from "..";

/** Each line is one point, and a game's first is its aim. */
export const cardRules = phrases({
  mus: [
    `Two pairs bet and bluff on four cards each. The first to 40 points wins.
    If all four say mus, each changes from one to four cards. As soon as one cuts, betting starts.
    There are four rounds: Big (the highest cards), Small (the lowest), Pairs, and Game (a sum of 31 or more, with figures as 10). If nobody has game, the highest sum takes Point.
    In each you pass, bet, raise or see. A refused bet pays the bettors at once: 1 point, or what stood before the last raise.
    Then all hands are shown and the rounds are scored. Pairs and games earn points of their own, and ties go to whoever is nearest after the dealer.
    An ordago stakes the whole match on one round.`,
    `Dos parejas envidan y van de farol con cuatro cartas cada uno. Gana la primera que llega a 40 tantos.
    Si los cuatro dan mus, cada uno cambia de una a cuatro cartas. En cuanto uno corta, empiezan los envites.
    Hay cuatro lances: grande, chica, pares y juego (sumar 31 o más, con las figuras a 10). Si nadie tiene juego, la suma más alta gana el punto.
    En cada uno puedes pasar, envidar, subir o querer. Un envite no querido se cobra en el acto: 1 tanto, o lo que había antes de la última subida.
    Después se enseñan las cartas y se cuenta. Los pares y el juego dan sus propios tantos, y los empates son para la mano.
    El órdago se juega toda la partida en un lance.`,
  ],
  escoba: [
    `Capture cards by making 15. The first to lead with 15 points after a deal wins.
    Play one card. If it makes 15 with cards on the table, you take them all; otherwise it stays there.
    The jack counts 8, the knight 9 and the king 10.
    Clearing the table is a sweep, worth 1 point. The last to capture takes what is left at the end.
    The seven of golds, the most sevens, the most golds and the most cards earn 1 point each.`,
    `Recoge cartas sumando 15. Gana quien, al acabar una mano, va en cabeza con 15 tantos.
    Echa una carta. Si suma 15 con cartas de la mesa, te las llevas; si no, se queda allí.
    La sota vale 8, el caballo 9 y el rey 10.
    Dejar la mesa limpia es una escoba, y vale 1 tanto. Lo que queda al final es para el último que recogió.
    También dan 1 tanto el siete de oros, tener más sietes, más oros y más cartas.`,
  ],
  cinquillo: [
    `Be the first to lay down all your cards.
    The whole pack is dealt, and the five of golds starts.
    Lay a five to open its suit's row, or the next card at either end of a row. The jack goes on the seven.
    If you can lay a card, you must. If you cannot, you are passed.`,
    `Coloca todas tus cartas antes que nadie.
    Se reparte toda la baraja, y sale el cinco de oros.
    Pon un cinco para abrir su palo, o la carta que sigue en un extremo de una fila. La sota va tras el siete.
    Si puedes poner, debes hacerlo. Si no, pasas.`,
  ],
  draw2: [
    `Be the first to get rid of your seven cards.
    Match the top card's colour or symbol, or play a wild card and name a colour.
    With nothing to play, draw one card. You may play it if it fits.
    A skip costs the next player their turn, and a reverse turns play round.
    A +2 or +4 makes the next player draw, unless they stack another and pass the total on.
    Call your last card. If someone catches you silent, you draw two.`,
    `Quédate sin tus siete cartas antes que nadie.
    Echa una carta del mismo color o símbolo que la de arriba, o un comodín, y elige color.
    Si no tienes qué echar, roba una. Puedes jugarla si vale.
    El salto deja sin turno al siguiente, y el cambio de sentido invierte el orden.
    Un +2 o un +4 hace robar al siguiente, salvo que eche otro y pase la suma.
    Avisa de tu última carta. Si te pillan sin avisar, robas dos.`,
  ],
  chinchonAim: [
    "Meld your cards, since the rest count against you. Over 50 points you are out, though you may rejoin once. The last one in wins.",
    "Liga tus cartas, porque las sueltas puntúan en contra. Quien pasa de 50 queda fuera, aunque puede reengancharse una vez. Gana el último que queda.",
  ],
  chinchonExpressAim: [
    "One deal of Chinchón: meld your cards, and the lowest score wins. Whoever closes wins a tie.",
    "Una sola mano de chinchón: liga tus cartas, y gana quien menos puntos tiene. En un empate gana quien cierra.",
  ],
  chinchonPlay: [
    `You hold seven cards. Draw from the stock or the discards, and then discard one.
    A meld is three or four of a rank, or a run of three or more in one suit. The ace of golds is wild.
    After the first round, close with six melded and a card worth 3 or less, or with all seven for −10.
    Loose cards count their number, and figures 10. If the closer has a loose card, the others lay theirs off on the melds shown.
    A run of seven is a chinchón: it wins the match, or scores −25 if it needs the wild card.`,
    `Tienes siete cartas. Roba del mazo o del descarte, y tira una.
    Se ligan tres o cuatro del mismo número, o escaleras de tres o más de un palo. El as de oros es comodín.
    Tras la primera vuelta, cierra con seis ligadas y una carta de 3 o menos, o con las siete para restar 10.
    Las sueltas valen su número, y las figuras, 10. Si quien cierra tiene una suelta, los demás colocan las suyas en las jugadas de la mesa.
    Una escalera de siete es chinchón: gana la partida, o resta 25 si lleva comodín.`,
  ],
  remigio: [
    `Meld your cards, since the rest count against you. Over 100 points you are out, and the last one in wins.
    You hold ten cards, from two packs with jokers. Draw from the stock or the discards, and then discard one.
    A meld is three or more of a rank, or a run of three or more in one suit. Aces are high or low, and jokers are wild.
    Close with all ten melded, or with ten of one suit.
    The others' loose cards count their number, an ace 1, a figure 10 and a joker 20.
    A finer hand multiplies that: from twice, with no joker, to ten times, for ten of a rank.`,
    `Liga tus cartas, porque las sueltas puntúan en contra. Quien pasa de 100 queda fuera, y gana el último que queda.
    Tienes diez cartas, de dos barajas con comodines. Roba del mazo o del descarte, y tira una.
    Se ligan tres o más del mismo número, o escaleras de tres o más de un palo. El as va arriba o abajo.
    Cierra con las diez ligadas, o con diez del mismo palo.
    Las sueltas de los demás valen su número; el as, 1; las figuras, 10; y el comodín, 20.
    Un cierre mejor lo multiplica: desde el doble, sin comodín, hasta por diez, con diez iguales.`,
  ],
  blackjack: [
    `Come nearer to 21 than the dealer, without going over. You leave with the chips that you have.
    Pictures count 10, and an ace 11 or 1. Bet an even amount, and get two cards.
    Hit or stand, double your bet for one last card, or split two cards of equal value.
    The dealer draws to 16, and stands on every 17.
    A win pays 1 to 1. A blackjack, which is 21 in your first two cards, pays 3 to 2.
    Against an ace you may insure for half your bet. That pays 2 to 1 if the dealer has a blackjack.`,
    `Acércate a 21 más que la banca, sin pasarte. Te vas con las fichas que tengas.
    Las figuras valen 10, y el as, 11 o 1. Apuesta una cantidad par, y recibes dos cartas.
    Pide o plántate, dobla la apuesta por una última carta, o separa dos cartas del mismo valor.
    La banca pide con 16, y se planta con cualquier 17.
    Ganar se paga 1 a 1. El blackjack, 21 con las dos primeras cartas, se paga 3 a 2.
    Contra un as puedes asegurarte por media apuesta. Se paga 2 a 1 si la banca tiene blackjack.`,
  ],
  solitaire: [
    `Move all 52 cards to the foundations, each suit from ace to king.
    Build the columns downwards, in alternating colours. A face-up run moves as one.
    Only a king goes in an empty column.
    Turn the stock one card at a time, as many times round as you like.
    Nothing comes back from a foundation. Your score is the number of cards there.`,
    `Sube las 52 cartas a las bases, cada palo del as al rey.
    En las columnas se baja de número, alternando colores. Una escalera descubierta se mueve entera.
    En una columna vacía solo cabe un rey.
    Pasa el mazo de una en una, tantas veces como quieras.
    De las bases no vuelve nada. Tu puntuación es el número de cartas que hay en ellas.`,
  ],
});
