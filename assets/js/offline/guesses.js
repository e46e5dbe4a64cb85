// Picks the recorded feedback for a guess.

/** The possible values of a typed number, as `parse_numbers` gives them. tests/browser/twins.json checks both. */
export function parseNumbers(typed) {
  const text = typed.replaceAll("−", "-").replace(/\s/g, "");
  const parseVariant = (variant) => {
    const fraction = variant.match(/^([+-]?\d+)\/(\d+)$/);
    return fraction ? fraction[1] / fraction[2] : /^[\d.e+-]+$/i.test(variant) ? Number(variant) : NaN;
  };
  const values = [text.replaceAll(",", "."), text.replaceAll(",", "")]
    .map(parseVariant)
    .filter((value) => !isNaN(value));
  const hasThousands = text.split(",").at(-1).split(".")[0].length === 3 && !/^-*0/.test(text);
  return values.slice(0, hasThousands ? 2 : 1).filter(Number.isFinite);
}

function classifyNumber(guess, { low, high, right, invalid, tolerance }) {
  const differences = parseNumbers(guess).map((value) => value - Number(right));
  const [difference] = differences.sort((a, b) => Math.abs(a) - Math.abs(b));
  if (difference === undefined) return invalid;
  return Math.abs(difference) <= tolerance + 1e-9 ? right : difference > 0 ? high : low;
}

/** The screen's reply to `guess`. */
export function applyGuess({ reply, guesses, classes }, guess) {
  if (!guess || !guesses) return reply;
  const key = classes.right ? classifyNumber(guess, classes) : guess;
  const [, elements, solved] = guesses.find(([recorded]) => recorded === key) ?? guesses.at(-1);
  const isStandIn = classes.right && key !== classes.right;
  const restoreGuess = (_, value) => (isStandIn && value?.replaceAll ? value.replaceAll(key, () => guess) : value);
  const text = reply.regions.lesson.at(-1);
  const prefix = text.slice(0, text.findLastIndex((child) => child[1]?.className === "question") + 1 || Infinity);
  const lesson = reply.regions.lesson.with(-1, [...prefix, ...JSON.parse(JSON.stringify(elements), restoreGuess)]);
  return {
    ...reply,
    link: { ...reply.link, guess },
    lesson: { ...reply.lesson, solved },
    regions: { ...reply.regions, lesson },
  };
}
