import { phrases } from "..";

export const simon = phrases({
  green: ["Green triangle", "Triángulo verde"],
  red: ["Red circle", "Círculo rojo"],
  yellow: ["Yellow star", "Estrella amarilla"],
  blue: ["Blue square", "Cuadrado azul"],
  round: ["Round", "Ronda"],
  watch: ["Watch", "Mira"],
  repeat: ["Repeat", "Repite"],
  itWas: ["It was", "Era"],
  sequence: ["The sequence: {named}.", "La secuencia: {named}."],
  missed: [
    "{colour} was number {step}. The score is the longest sequence repeated.",
    "En el paso {step} tocaba: {colour}. Los puntos son la secuencia más larga repetida.",
  ],
  whole: ["That was the longest sequence there is.", "No hay secuencia más larga que esa."],
});
