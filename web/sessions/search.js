// Finds text whatever its case and accents. A term matches the start of a word, and a number only the whole of one.

/** Letters that Unicode does not take apart. @type {Record<string, string>} */
const PLAIN = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ı: "i", ς: "σ" };
const ANY_UNPLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");
// Scripts that are written without spaces count each sign as a word.
const WORD =
  /\p{N}+|[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]|[^\P{L}\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]+|\p{So}|\n/gu;

/** The words of the text, each between spaces. A line break counts as one, so no term spans it. @param {string} text */
export function searchable(text) {
  const bare = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}|['’]/gu, "");
  const words = bare.replace(ANY_UNPLAIN, (letter) => PLAIN[letter]).match(WORD) ?? [];
  return ` ${words.map((word) => word.replace(/^0+(?=\d)/, "")).join(" ")} `;
}

/** What searchable text must hold. A number stays with the word before it, as in "Signer 1". @param {string} query */
export function termsOf(query) {
  const terms = searchable(query).match(/ \S+(?: \d+)*/g) ?? [];
  return terms.map((term) => (/\d$/.test(term) ? `${term} ` : term));
}
