import { phrases } from "..";

/** Each line is one point, and a game's first is its aim. */
export const trickRules = phrases({
  brisca: [
    `Win tricks to take the most of the pack's 120 points. Four play in pairs, and two or three each for themselves.
    You hold three cards, and draw one after each trick. The face-up card sets trumps.
    Play any card: you need not follow suit. The highest trump takes the trick, or else the highest card of the suit led.
    From high to low: ace (11 points), three (10), king (4), knight (3) and jack (2). The rest are worth nothing.
    Once you have won a trick, you may swap the seven of trumps for the face-up card.`,
    `Gana bazas para llevarte la mayor parte de los 120 tantos. Entre cuatro se juega por parejas; entre dos o tres, cada uno por su cuenta.
    Tienes tres cartas y robas una tras cada baza. La carta descubierta marca el triunfo.
    Echa la que quieras: no hay que asistir. Gana la baza el triunfo más alto o, si no lo hay, la carta más alta del palo de salida.
    De mayor a menor: as (11 tantos), tres (10), rey (4), caballo (3) y sota (2). Las demás no valen nada.
    Si ya has ganado una baza, puedes cambiar el siete de triunfo por la carta descubierta.`,
  ],
  tute: [
    `Two pairs win tricks and declare, deal after deal, until one ends a deal with 101 points.
    You get ten cards, and the dealer's last sets trumps. Follow suit; failing that, trump; failing that, play anything.
    From high to low: ace (11 points), three (10), king (4), knight (3) and jack (2). The last trick earns 10.
    In the trick after one that your pair won, you may declare the king and knight of a suit: 40 in trumps, and otherwise 20.
    Declaring four kings or four knights is a tute, and wins the match at once.`,
    `Dos parejas hacen bazas y cantan, mano tras mano, hasta que una acaba una mano con 101 tantos.
    Recibes diez cartas, y la última de quien reparte marca el triunfo. Hay que asistir; si no puedes, fallar; y si tampoco, vale cualquiera.
    De mayor a menor: as (11 tantos), tres (10), rey (4), caballo (3) y sota (2). La última baza da las diez de últimas.
    En la baza siguiente a una de tu pareja o tuya, puedes cantar rey y caballo de un palo: las 40 en triunfo, y 20 en los demás.
    Cantar los cuatro reyes o los cuatro caballos es tute, y gana la partida en el acto.`,
  ],
  guinyot: [
    `Two pairs race to 101 points, in one deal or two.
    You hold six cards, and the face-up card sets trumps. While there are cards to draw, play anything.
    In the last six tricks you must follow suit and beat if you can, or else play a winning trump. If your partner is winning, just follow suit.
    From high to low: ace (11 points), three (10), king (4), jack (3) and knight (2). The last trick earns 10.
    On winning a trick, declare the king and jack of a suit: 40 in trumps, and otherwise 20. With a trick won, you may swap the seven of trumps for the face-up card.
    The first deal is played out. A second ends as soon as a pair has 101.`,
    `Dos parejas compiten por llegar a 101 tantos, en las idas o en las vueltas.
    Tienes seis cartas, y la descubierta marca el triunfo. Mientras se roba, vale cualquier carta.
    En el arrastre, las seis últimas bazas, hay que asistir y montar si se puede o, si no, fallar con un triunfo que gane. Si la baza es de tu pareja, basta con asistir.
    De mayor a menor: as (11 tantos), tres (10), rey (4), sota (3) y caballo (2). La última baza da las diez de últimas.
    Al ganar una baza, canta rey y sota de un palo: las 40 en triunfo, y 20 en los demás. Con una baza ganada, puedes cambiar el siete de triunfo por la carta descubierta.
    Las idas se juegan enteras. Las vueltas acaban en cuanto una pareja llega a 101.`,
  ],
  belote: [
    `Two pairs play for 501 points with 32 cards.
    Take the face-up card's suit as trumps, or pass. If all pass, you may name another suit.
    Trumps rank jack (20 points), nine (14), ace (11), ten (10), king (4), queen (3). Other suits rank ace, ten, king, queen, jack (2). The last trick earns 10, and all eight 90 more.
    Follow suit. When trumps are led, or you cannot follow, you must play a higher trump than any in the trick if you have one.
    Before your first card, announce runs of three or more, and four of a kind from nines up. The king and queen of trumps are belote, worth 20.
    The pair that took must outscore the other, or keep only its belote.`,
    `Dos parejas juegan a 501 puntos con 32 cartas.
    Toma como triunfo el palo de la carta descubierta, o pasa. Si pasan todos, puedes elegir otro palo.
    En triunfo mandan la jota (20 puntos), el nueve (14), el as (11), el diez (10), el rey (4) y la dama (3). En los demás palos: as, diez, rey, dama y jota (2). La última baza da 10, y las ocho, 90 más.
    Hay que asistir. Si salen de triunfo, o no puedes asistir, debes echar un triunfo más alto que los de la baza, si lo tienes.
    Antes de tu primera carta, anuncia escaleras de tres o más, y cuatro iguales del nueve para arriba. Rey y dama de triunfo son la belote, y valen 20.
    La pareja que toma debe superar a la otra; si no, solo conserva su belote.`,
  ],
  hearts: [
    `Avoid the hearts and the queen of spades. When someone reaches 50 points, the lowest score wins.
    You get 13 cards and pass three, except in every fourth deal.
    The two of clubs leads. Follow suit if you can: the highest card of that suit takes the trick, and aces are high.
    Each heart that you take costs 1 point, and the queen of spades 13. Neither may be thrown on the first trick.
    Take all 26 to shoot the moon: you score nothing, and everyone else 26.`,
    `Evita los corazones y la dama de picas. Cuando alguien llega a 50 puntos, gana quien menos tiene.
    Recibes 13 cartas y pasas tres, salvo en una de cada cuatro manos.
    Sale el dos de tréboles. Asiste si puedes: gana la baza la carta más alta de ese palo, y el as es la mayor.
    Cada corazón que te llevas cuesta 1 punto, y la dama de picas, 13. No se pueden soltar en la primera baza.
    Si te llevas los 26, haces pleno: tú no sumas nada, y los demás, 26.`,
  ],
  spades: [
    `Two pairs bid for tricks, and play for 500 points.
    You get 13 cards, and bid how many tricks you will take. Your pair's bid is the sum of its two.
    Follow suit if you can. Spades are trumps, and cannot be led until one has been played on another suit.
    Making the bid earns 10 points for each trick bid, and failing it costs as much. Each trick over is a bag: it earns 1, but every tenth costs 100.
    Nil, a bid of no tricks, wins or loses 100. A bid of all 13 wins or loses 200.`,
    `Dos parejas apuestan bazas, y juegan a 500 puntos.
    Recibes 13 cartas y dices cuántas bazas harás. La apuesta de tu pareja se suma a la tuya.
    Asiste si puedes. Las picas son triunfo, y no se puede salir de picas hasta que alguien haya fallado con una.
    Cumplir da 10 puntos por baza apostada, y no cumplir resta lo mismo. Cada baza de más suma 1, pero cada diez restan 100.
    Apostar a no hacer ninguna gana o pierde 100. Apostar a las 13 gana o pierde 200.`,
  ],
});
